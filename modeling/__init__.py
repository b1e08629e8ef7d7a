"""Models, selection and statistics. Nothing here knows of Django."""

import os

# By default torch's threads spin at length while they wait for each other. With one core taken by
# another program, a worker then takes dozens of times as long. It reads this when first imported.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
