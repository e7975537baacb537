"""core's JUnit tests, without Gradle and with Android's own org.json."""

import re
from pathlib import Path

CORE = Path(__file__).parents[1] / "core/src"
JARS = "/usr/share/java/junit4.jar:/usr/share/java/com.android.json.jar"


def test_unit_tests_pass(run, tmp_path):
    sources = CORE.rglob("*.java")
    run("javac", "--release", "8", "-encoding", "UTF-8", "-cp", JARS, "-d", tmp_path, *sources)
    classes = [
        ".".join(path.relative_to(tmp_path).with_suffix("").parts)
        for path in tmp_path.rglob("*Test.class")
    ]
    report = run("java", "-cp", f"{tmp_path}:{JARS}", "org.junit.runner.JUnitCore", *classes)
    assert re.search(r"OK \([1-9]\d* tests\)", report.stdout)
