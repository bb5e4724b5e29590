"""Prints the potential energy of a water box. The argument is the OpenCL platform's index."""

import importlib
import sys

openmm = importlib.import_module("openmm")
app = importlib.import_module("openmm.app")
unit = importlib.import_module("openmm.unit")

force_field = app.ForceField("tip3p.xml")
box = app.Modeller(app.Topology(), [])
box.addSolvent(force_field, boxSize=openmm.Vec3(1.9, 1.9, 1.9))
system = force_field.createSystem(box.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9)
integrator = openmm.VerletIntegrator(0.001)
platform = openmm.Platform.getPlatformByName("OpenCL")
device = {"OpenCLPlatformIndex": sys.argv[1], "DeviceIndex": "0"}
context = openmm.Context(system, integrator, platform, device)
context.setPositions(box.positions)
integrator.step(2)
energy = context.getState(getEnergy=True).getPotentialEnergy()
print(energy.value_in_unit(unit.kilojoule_per_mole))
