"""The job in examples/fraud, in RealTime."""
import json
import re
import subprocess
import sys

from .jvm import ROOT

EXAMPLE = ROOT.parent / "examples/fraud"


def build():
    if subprocess.call(["mvn", "-B", "-q", "-pl", "examples/fraud", "-am", "-Dmaven.test.skip=true", "package"],
                       cwd=ROOT.parent, stdout=sys.stderr):
        sys.exit("cannot build examples/fraud")


def manifest(settings):
    """The example's own, but for its names and addresses, and a watermark that waits for no straggler."""
    added = {"trigger": "RealTime", "kafka": {"bootstrapServers": settings["BOOTSTRAP"]},
             "checkpoint": {"location": (settings["DIR"] / "checkpoints").as_uri()},
             "parallelism": {"shufflePartitions": settings["PARALLELISM"]}}
    edits = {"name: fraud": f"name: {settings['ID']}",
             "target/fraud.jar": json.dumps(str(EXAMPLE / "target/fraud.jar")),
             "topic: payments": f"topic: payments-{settings['ID']}\n      maxPartitions: {settings['PARALLELISM']}",
             "topic: alerts": f"topic: {settings['OUTPUT']}",
             "delay: 1m": "delay: 1ms",
             "deterministic: true": f"deterministic: {settings['DETERMINISTIC']}",
             "\nspec:\n": "\nspec:\n" + "".join(f"  {name}: {json.dumps(value)}\n" for name, value in added.items())}
    text = (EXAMPLE / "job.yaml").read_text()
    for missing in (old for old in edits if text.count(old) != 1):
        sys.exit(f"examples/fraud/job.yaml no longer has {missing!r} once; adapt {__file__}")
    return re.sub("|".join(map(re.escape, edits)), lambda found: edits[found[0]], text)
