"""The HTML page, in Chromium."""

import html
import json
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

# Sets the filters as a user would, and leaves what the page then shows in its title.
DRIVER = """<script>
for (const [name, value] of Object.entries(%s)) {
  const field = document.querySelector(`[name=${name}]`);
  field.value = value;
  field.dispatchEvent(new Event("input", {bubbles: true}));
}
const texts = (query) => [...document.querySelectorAll(query)].map((each) => each.textContent);
document.title = JSON.stringify({
  ops: [...document.querySelectorAll("summary")].map((each) => each.firstChild.textContent),
  platforms: texts("figure h2"), states: texts("figure small"), counts: texts("figcaption span"),
  widths: [...document.querySelectorAll(".bar span")].map((each) => each.offsetWidth),
  warnings: texts(".warning"), images: document.images.length,
  requests: performance.getEntriesByType("resource").length,
});
</script>"""


@pytest.fixture
def shown(cli, tmp_path):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")

    def show(*arguments, **filters):
        page = cli("ops", "--format", "html", *arguments).stdout
        (tmp_path / "page.html").write_text(page + DRIVER % json.dumps(filters))
        # Its sandbox cannot start as root or in most containers.
        options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
        command = [CHROMIUM, *options, f"--user-data-dir={tmp_path}", tmp_path / "page.html"]
        dom = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=100
        ).stdout
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom, re.DOTALL)[1]))

    return show


def test_the_chart_counts_what_the_json_holds(cli, shown, manifest):
    options = ["--manifest", manifest(), "--platform", "npu"]
    ops = json.loads(cli("ops", "--format", "json", *options).stdout)["ops"]
    hows = [op["platforms"]["npu"]["how"] for op in ops]
    counts = {how: hows.count(how) for how in ("native", "composed", "fallback")}
    page = shown(*options)
    assert page["ops"] == [op["name"] for op in ops]
    assert page["counts"] == [f"{count} {how}" for how, count in counts.items()]
    shares = [width / sum(page["widths"]) for width in page["widths"]]
    assert shares == pytest.approx([count / len(ops) for count in counts.values()], abs=0.01)
    assert page["requests"] == 0


def test_search_and_filters_narrow_the_rows(shown, manifest):
    options = ["--manifest", manifest(), "--platform", "cpu,npu:gen2"]
    filters = {"search": "AVG_pool", "group": "nn/pooling", "platform": "npu:gen2"}
    page = shown(*options, **filters, dtype="float32", show="missing")
    assert page["platforms"] == ["npu:gen2"]
    assert page["ops"] == ["avg_pool1d", "avg_pool3d"]


def test_documentation_is_labelled(shown):
    page = shown("conv2d", "--platform", "mindspore:ascend")
    assert page["states"] == ["documented, not run"]


def test_a_manifests_text_stays_text(shown, hostile):
    path, text = hostile
    page = shown("rel[u]", "--manifest", path, "--platform", "npu:gen1", dtype="float32")
    assert page["warnings"] == [f"accuracy: {text}"]
    assert page["images"] == 0
