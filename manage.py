#!/usr/bin/env python
from quoting.config.console import main

if __name__ == "__main__":
    main()
