"""The whole service under faults, in one thread and from one seed: python -m bench.simulation"""
