"""Downloads Natural Earth into `data/natural-earth` again, and checks it against the checksums there."""

import argparse
import sys
from pathlib import Path

from terrasweep.errors import TerrasweepError
from terrasweep.landbuild.download import PUBLISHER, download_sources

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", default=PUBLISHER, metavar="URL", help="where 10m_physical/ and the rest are")
    parser.add_argument("--folder", default=Path(__file__).resolve().parents[1] / "data" / "natural-earth", type=Path)
    options = parser.parse_args()
    try:
        for line in download_sources(options.folder, options.mirror):
            print(line, flush=True)
    except TerrasweepError as error:
        sys.exit(str(error))
