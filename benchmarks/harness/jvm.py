"""Command lines for the benchmarks' own Java modules."""
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JAVA = os.path.join(os.environ["JAVA_HOME"], "bin", "java") if "JAVA_HOME" in os.environ else "java"


def java(module, main, *options):
    """The command for a main class. Builds its module first if a source has changed."""
    target = ROOT / module / "target"
    classpath, stamp = target / "classpath", target / "built"
    sources = [ROOT / "pom.xml", ROOT / module / "pom.xml", *(ROOT / module).glob("src/**/*")]
    if not stamp.exists() or stamp.stat().st_mtime < max(source.stat().st_mtime for source in sources):
        if subprocess.call(["mvn", "-B", "-q", "-pl", module, "compile"], cwd=ROOT, stdout=sys.stderr):
            sys.exit(f"cannot build {module}; Maven's messages are above")
        stamp.touch()
    return [JAVA, *options, "-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-cp", f"{target / 'classes'}:{classpath.read_text()}", main]
