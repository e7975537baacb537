import os
import shutil
import subprocess
from pathlib import Path

import pytest

DEBIAN_PACKAGES = {
    "aapt2": "aapt",
    "java": "default-jdk-headless",
    "javac": "default-jdk-headless",
    "/usr/share/android-framework-res/framework-res.apk": "android-framework-res",
    "/usr/share/java/com.android.json.jar": "libandroid-json-java",
    "/usr/share/java/jna.jar": "libjna-java",
    "/usr/share/java/junit4.jar": "junit4",
}


@pytest.fixture(scope="session", autouse=True)
def _installed():
    missing = {
        package
        for need, package in DEBIAN_PACKAGES.items()
        if not (Path(need).is_file() or shutil.which(need))
    }
    if missing:
        pytest.fail(f"Install the Debian packages: {' '.join(sorted(missing))}", pytrace=False)


@pytest.fixture(scope="session")
def model() -> Path:
    if "KSEQ_MODEL" not in os.environ:
        pytest.fail("Set KSEQ_MODEL to a .tflite, or run `make test-android`.", pytrace=False)
    return Path(os.environ["KSEQ_MODEL"]).resolve()


@pytest.fixture(scope="session")
def run():
    """Run a command and check its status. Text passes as UTF-8, with its line ends untouched."""

    def run(*command, stdin="", status=0, **environment) -> subprocess.CompletedProcess:
        done = subprocess.run(
            command, input=stdin.encode(), capture_output=True, env=os.environ | environment
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
