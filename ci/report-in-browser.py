"""Opens an HTML report in Chromium, wide and narrow, with markup in op names and strings.

usage: report-in-browser.py [FOLDER_FOR_SCREENSHOTS]

The binary is $PASSFUZZ. The page itself allows no script, so a frame around it does the measuring.
"""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HANDLE = "tensor<!tf_type.resource<tensor<i32>>>"
MARKUP = "<img src=x><b>bold</b>"

# The op with markup in its name is not fetched, so it does not keep the graph from running.
SEED = f"""
func.func @"{MARKUP}"(%v: {HANDLE}, %x: tensor<i32>) -> tensor<i32> attributes {{a.b = "{MARKUP}"}} {{
  %r = tf_executor.graph {{
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : ({HANDLE}, tensor<i32>) -> ()
    %y, %c = tf_executor.island(%set) wraps "tf.ReadVariableOp"(%v) : ({HANDLE}) -> tensor<i32>
    tf_executor.fetch %y, %set : tensor<i32>, !tf_executor.control
  }}
  return %r : tensor<i32>
}}
"""

# Drops control edges, and adds a node with markup in its name.
TOOL = r"""sed -e 's/island(%[0-9#]*)/island/' -e 's|tf_executor.fetch|\
%added = tf_executor.island wraps "my.MARKUP"() : () -> ()\n&|'""".replace("MARKUP", MARKUP)

FRAME = """<iframe src="report.html" style="width: {width}px; height: 1400px; border: 0" onload="
const page = this.contentDocument;
page.querySelectorAll('details').forEach(details => details.open = true);
document.title = JSON.stringify({{
  overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  injected: page.querySelectorAll('img, b, script').length,
  pictures: page.querySelectorAll('.pictures svg').length,
  text: page.body.innerText,
  labels: [...page.querySelectorAll('.pictures svg')].map(svg => svg.textContent).join(),
}});"></iframe>"""


def chromium(scratch: Path, width: int, *flags: str) -> str:
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    command = ["chromium", "--headless", "--no-first-run", "--disable-sync", *quiet, *flags]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += ["--allow-file-access-from-files", f"--user-data-dir={scratch / 'profile'}"]
    command += [f"--window-size={max(width + 20, 500)},1500", (scratch / "frame.html").as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "seed.mlir").write_text(SEED)
        (scratch / "tool.sh").write_text(TOOL.replace("\\\n", ""))
        for command in [
            ["fuzz", "--seeds", "seed.mlir", "--runs", "1", "--tool", "sh tool.sh", "--out", "."],
            ["fuzz", "--disable-guard", "licm.may-trap", "--runs", "1000", "--out", "."],
            ["report", "."],
        ]:
            ran = subprocess.run(
                [os.environ["PASSFUZZ"], *command], cwd=name, capture_output=True, check=False
            )
            assert ran.returncode == 1, ran
        for width in [1200, 360]:
            (scratch / "frame.html").write_text(FRAME.format(width=width))
            title = re.search("<title>(.*)</title>", chromium(scratch, width, "--dump-dom"))
            assert title, "the frame did not load the report"
            seen = json.loads(html.unescape(title[1]))
            assert (seen["overflow"], seen["injected"], seen["pictures"]) == (False, 0, 2), seen
            assert MARKUP in seen["text"] and MARKUP in seen["labels"], seen
            assert "lost" in seen["labels"], seen
            for folder in sys.argv[1:]:
                chromium(scratch, width, f"--screenshot={Path(folder).resolve()}/{width}.png")
    print("report in Chromium: ok")


if __name__ == "__main__":
    main()
