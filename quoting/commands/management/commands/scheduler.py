from typing import Any

from django.db import connection
from django.utils.translation import gettext as _

from quoting.background import periodic
from quoting.commands.base import BackgroundCommand
from quoting.memory import writing
from quoting.operations import tasks


class Command(BackgroundCommand):
    help = "Run the tasks that need the data folder. Run one, on the site's machine."

    def run(self, **options: Any) -> None:
        if periodic.stopping.is_set():
            return
        if writing.is_elsewhere():
            self.stderr.write(_("The memory's folder is not on this machine."))
        connection.close()
        with periodic.running(tasks.IN_THE_SCHEDULER):
            periodic.stopping.wait()
