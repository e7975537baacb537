"""As much of the app's build as can be checked without the Android SDK."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

APP = Path(__file__).parents[1] / "app"
MANIFEST = APP / "src/main/AndroidManifest.xml"
SOURCES = sorted((APP / "src/main/java").rglob("*.java"))
FRAMEWORK = "/usr/share/android-framework-res/framework-res.apk"
ANDROID, TOOLS = (
    "{http://schemas.android.com/apk/res/android}",
    "{http://schemas.android.com/tools}",
)


def gradle_setting(name: str) -> str:
    return re.search(rf"{name} = '?([\w.]+)", (APP / "build.gradle").read_text())[1]


@pytest.fixture(scope="module")
def symbols(run, tmp_path_factory) -> set[tuple[str, str]]:
    """Link the manifest and the resources, and give the type and name of each resource."""
    folder = tmp_path_factory.mktemp("apk")
    manifest = ElementTree.parse(MANIFEST)
    manifest.getroot().set("package", gradle_setting("namespace"))  # as Gradle does
    manifest.write(folder / MANIFEST.name)
    run("aapt2", "compile", "--dir", APP / "src/main/res", "-o", folder / "res.zip")
    run(
        *("aapt2", "link", folder / "res.zip", "-I", FRAMEWORK, "-o", folder / "app.apk"),
        *("--manifest", folder / MANIFEST.name, "--min-sdk-version", gradle_setting("minSdk")),
        *("--output-text-symbols", folder / "R.txt"),
    )
    return set(re.findall(r"int (\w+) (\w+)", (folder / "R.txt").read_text()))


def test_resources_link_and_hold_all_that_the_java_names(symbols):
    named = set(re.findall(r"\bR\.(\w+)\.(\w+)", "".join(map(Path.read_text, SOURCES))))
    assert ("layout", "main") in named
    assert named <= symbols


def test_the_java_parses(run, tmp_path):
    stop_after_parsing = ("-XDshould-stop.ifNoError=PARSE", "-XDshould-stop.ifError=PARSE")
    run("javac", "-proc:none", *stop_after_parsing, "-d", tmp_path, *SOURCES)


def test_the_manifest_takes_no_permission_and_removes_those_of_litert():
    actions = {
        each.get(f"{ANDROID}name").removeprefix("android.permission."): each.get(f"{TOOLS}node")
        for each in ElementTree.parse(MANIFEST).findall("uses-permission")
    }
    assert set(actions.values()) == {"remove"}
    assert {"INTERNET", "FOREGROUND_SERVICE", "FOREGROUND_SERVICE_DATA_SYNC"} <= set(actions)
