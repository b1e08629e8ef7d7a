import os
import re
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="is about GNU OpenMP")
@pytest.mark.parametrize(("chosen", "spins"), [({}, "1000"), ({"OMP_WAIT_POLICY": "PASSIVE"}, "0")])
def test_waiting_threads_spin_briefly_unless_the_user_has_chosen(chosen, spins):
    inherited = {name: value for name, value in os.environ.items() if "OMP_" not in name}

    said = subprocess.run(
        [sys.executable, "-c", "import modeling, torch"],
        env=inherited | chosen | {"OMP_DISPLAY_ENV": "VERBOSE"},
        capture_output=True,
        text=True,
        check=True,
    ).stderr

    assert set(re.findall(r"GOMP_SPINCOUNT = '(\d+)'", said)) == {spins}
