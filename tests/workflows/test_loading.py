import json
import shutil
import zipfile

import pytest

import kseq


def rewrite_config(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "config.json":
                change(config := json.loads(content))
                content = json.dumps(config)
            new.writestr(name, content)


@pytest.mark.parametrize("kind", ["keras_file", "int8_file"])
@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_truncated_file_is_called_that(trained, kind, share, request, tmp_path):
    whole = request.getfixturevalue(kind)
    (tmp_path / whole.name).write_bytes(whole.read_bytes()[: int(whole.stat().st_size * share)])
    with pytest.raises(kseq.KseqError, match="truncated or damaged"):
        kseq.load(tmp_path / whole.name)


def test_a_newer_file_asks_for_an_upgrade(keras_file, int8_file, tmp_path):
    newer = int8_file.read_bytes().replace(b'"format_version": 1', b'"format_version": 7')
    (tmp_path / "new.tflite").write_bytes(newer)
    rewrite_config(
        keras_file, tmp_path / "new.keras", lambda stored: stored["config"].update(format_version=7)
    )
    for name in ("new.tflite", "new.keras"):
        with pytest.raises(kseq.KseqError, match=r"format version 7.*Upgrade kseq"):
            kseq.load(tmp_path / name)


def test_a_foreign_file_is_called_that(keras_file, int8_file, tmp_path):
    (tmp_path / "other.tflite").write_bytes(int8_file.read_bytes().replace(b"kseq\0", b"else\0"))
    rewrite_config(keras_file, tmp_path / "other.keras", lambda s: s.update(registered_name="Net"))
    (tmp_path / "notes.txt").write_text("not a model at all")
    for name, message in {
        "other.tflite": "not one that kseq exported",
        "other.keras": "holds no kseq.Seq2Seq",
        "notes.txt": "neither a .keras nor a .tflite",
        "absent": "There is no model at",
        ".": "neither a run folder nor a SavedModel",
    }.items():
        with pytest.raises(kseq.KseqError, match=message):
            kseq.load(tmp_path / name)


def test_nothing_that_a_keras_file_names_is_looked_up(trained, keras_file, tmp_path):
    planted = {"optimizer": {"module": "no_such_module", "class_name": "Anything", "config": {}}}
    rewrite_config(keras_file, tmp_path / "m.keras", lambda s: s.update(compile_config=planted))
    assert kseq.load(tmp_path / "m.keras").count_params() == trained.count_params()


def test_a_saved_model_that_is_cut_or_has_other_ops_stays_shut(saved_model, tmp_path):
    copy = shutil.copytree(saved_model, tmp_path / "1")
    graph = (copy / "saved_model.pb").read_bytes()
    (copy / "saved_model.pb").write_bytes(graph.replace(b"\x12\x07Softmax", b"\x12\x07PrintV2"))
    with pytest.raises(kseq.KseqError, match=r"ops that kseq never exports.*PrintV2"):
        kseq.load(tmp_path)
    (copy / "saved_model.pb").write_bytes(graph[:9999])
    with pytest.raises(kseq.KseqError, match="truncated or damaged"):
        kseq.load(tmp_path)
