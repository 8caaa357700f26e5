"""Pack the unpacked wheels into one archive. This runs in Pyodide, which `pack.mjs` starts.

Compiling sympy takes most of the time of a first check, so the archive has the bytecode of what a
check imports. Leaving out the libraries' own tests pays for its size.
"""

import py_compile
import shutil
import sys
from importlib import import_module
from pathlib import Path

LIBRARIES = Path("/libraries")  # as in worker.js
IMPORTED = ("numpy.random", "numpy.testing", "sympy", "sympy.assumptions.wrapper", "sympy.tensor")

for tests in list(LIBRARIES.rglob("tests")):
    shutil.rmtree(tests, ignore_errors=True)
sys.path.append(str(LIBRARIES))
for name in IMPORTED:
    import_module(name)
for module in list(sys.modules.values()):
    source = Path(getattr(module, "__file__", None) or "")
    if source.is_relative_to(LIBRARIES) and source.suffix == ".py":
        py_compile.compile(
            str(source), invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH
        )
shutil.make_archive("/libraries", "zip", LIBRARIES)
