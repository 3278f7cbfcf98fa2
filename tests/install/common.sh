# Sourced by the install tests, which work in an empty folder outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Leaves nothing but the system and a new virtual environment within reach.
enter_bare_environment() {
  unset CXX CMAKE_PREFIX_PATH PYTHONPATH LD_LIBRARY_PATH
  export PATH=$work/venv/bin:/usr/bin:/bin PIP_DISABLE_PIP_VERSION_CHECK=1
  python3 -m venv venv
}

use_as_a_newcomer() {
  drivetwin list
  drivetwin run two_link --set controller=pid --out run.csv
  drivetwin compare load_step --controllers pid impedance --out report.html
  python "$root/tests/install/use_package.py"
}
