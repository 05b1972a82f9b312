import runpy


def test_the_generated_pages_are_current(root):
    pages = runpy.run_path(root / "tools/docs/pages.py")["pages"]()
    assert len(pages) == 2
    stale = [path.name for path, content in pages.items() if path.read_text() != content]
    assert not stale, "run `tools/dev docs`"
