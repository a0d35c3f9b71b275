import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from quoting.config import logs


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "quoting.config.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON and TOML are UTF-8, whatever the locale
    try:
        execute_from_command_line(sys.argv)
    except (ImproperlyConfigured, OperationalError, OSError) as error:
        sys.exit(f"chiffreur: {error}")
    except Exception as error:
        logs.uncaught(error)
        sys.exit(1)


if __name__ == "__main__":
    main()
