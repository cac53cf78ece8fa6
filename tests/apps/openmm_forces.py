"""Takes a few steps of molecular dynamics on the OpenCL platform and on the Reference one, and compares the forces."""

import itertools

import numpy
import openmm


def forces_on(platform):
    system, pairs, bonds = openmm.System(), openmm.NonbondedForce(), openmm.HarmonicBondForce()
    places = 0.4 * numpy.array(list(itertools.product(range(4), repeat=3)))
    for index in range(len(places)):
        system.addParticle(20.0)
        pairs.addParticle(0.2 * (-1) ** index, 0.3, 0.5)
        if index % 2:
            bonds.addBond(index - 1, index, 0.38, 500.0)
    system.addForce(pairs)
    system.addForce(bonds)
    integrator = openmm.VerletIntegrator(0.001)
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform))
    context.setPositions(places)
    integrator.step(3)
    return numpy.array(context.getState(getForces=True).getForces(asNumpy=True))


numpy.testing.assert_allclose(forces_on("OpenCL"), forces_on("Reference"), atol=0.01, rtol=0.001)
print("openmm ok: forces after 3 steps")
