"""What import-linter's contracts do not cover."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions, and those only for type checking, count too."""
    graph = grimp.build_graph("explorer", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # it names any circle that it finds
    assert order.index("explorer.model.losses") < order.index("explorer.ui.window.main_window")
