"""What the files in deploy/ tell a container engine or systemd to run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.cluster import Cluster
from tests.support.served import GHOSTPOST

DEPLOY = Path(__file__).parents[2] / "deploy"
PART_NAMES = ("web", "worker", "beat", "listen")


def from_compose(service, key):
    text = (DEPLOY / "compose.yaml").read_text()
    block = re.search(rf"^  {service}:\n((?:    .*\n)+)", text, re.MULTILINE)[1]
    return json.loads(re.search(rf"^ +{key}: (\[.*\])$", block, re.MULTILINE)[1])


def from_unit(key):
    return re.search(rf"^{key}=(.*)$", (DEPLOY / "ghostpost.service").read_text(), re.MULTILINE)[1]


class Composed(Cluster):
    """Started by the commands in compose.yaml, and ready once its health checks pass."""

    def __init__(self, folder, **settings):
        parts = {name: from_compose(name, "command") for name in PART_NAMES}
        super().__init__(folder, parts=parts, **settings)

    def prepare_store(self):
        command = [*GHOSTPOST, *from_compose("migrate", "command")]
        subprocess.run(command, env=self.environment, cwd=self.folder, check=True)

    def is_up(self, part):
        return super().is_up(part) and self.is_healthy(part)

    def is_healthy(self, part):
        form, *command = from_compose(part.arguments[0], "test")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        check = subprocess.run(
            {"CMD": command, "CMD-SHELL": ["sh", "-c", *command]}[form],
            env=part.environment | {"PATH": path},
            cwd=part.folder,
            capture_output=True,
        )
        return check.returncode == 0
