"""A contract for import-linter, whose `acyclic_siblings` overlooks a cycle through `__init__`."""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, output


class NoImportCycles(Contract):
    """Imports inside functions and under `TYPE_CHECKING` count too."""

    def check(self, graph, verbose):
        importers = {each: graph.find_modules_that_directly_import(each) for each in graph.modules}
        try:
            TopologicalSorter(importers).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["cycle"]))
