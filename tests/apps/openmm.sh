#!/bin/bash
# OpenMM computes the forces among charged, bonded particles; its Reference platform gives the right ones.
# needs: python3-simtk libopenmm-plugins
set -euo pipefail
${WRAP:-} /usr/bin/python3 "$(dirname "$0")/openmm_forces.py"
