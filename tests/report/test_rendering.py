"""The report in a real browser, and its tables through LaTeX."""

import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.system


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.mark.parametrize("width", [1400, 360])
def test_the_page_stands_alone_and_fits_the_window(browser, made_up, tmp_path, width):
    alone = shutil.copy(made_up.folder / "report.html", tmp_path / "alone.html")
    page, requests, surprises = browser.new_page(viewport={"width": width, "height": 800}, offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda happened: surprises.append(happened))
    page.goto(alone.as_uri())
    assert page.locator(".lead").first.bounding_box()["y"] < 800

    plot = page.locator("[id='scores-tr/метки']")
    page.emulate_media(media="print")
    assert plot.is_visible()
    page.emulate_media(media="screen")
    assert not plot.is_visible()
    page.locator(".answer").get_by_text("метки").click()
    assert plot.is_visible()
    dots = [dot.bounding_box()["x"] for dot in plot.locator(".track b").all()]
    assert dots == sorted(dots, reverse=True)
    assert dots[0] - dots[-1] > 60

    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert all(text in page.inner_text("main") for text in made_up.hostile)
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    assert not surprises


def typeset(engine, file, folder):
    command = [program(engine), "-interaction=nonstopmode", "-halt-on-error", "-output-directory", folder, file]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=folder)
    assert done.returncode == 0, done.stdout
    assert "Missing character" not in (folder / f"{file.stem}.log").read_text(errors="replace")
    return text_of(folder / f"{file.stem}.pdf")


def text_of(pdf):
    return subprocess.run([program("pdftotext"), pdf, "-"], capture_output=True, encoding="utf-8", check=True).stdout


def test_all_tables_compile_with_their_text_intact(made_up, tmp_path):
    text = typeset("lualatex", made_up.folder / "tables/all.tex", tmp_path)
    assert all(part in text for part in made_up.hostile)


def test_a_table_and_a_figure_go_into_a_plain_paper(made_up, tmp_path):
    shutil.copy(made_up.folder / "tables/tr/scores-çekim_1.tex", tmp_path / "table.tex")
    shutil.copy(made_up.folder / "figures/tr/sections-çekim_1.pdf", tmp_path / "figure.pdf")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{table}\par\includegraphics{figure}\end{document}"
    )
    text = typeset("pdflatex", tmp_path / "paper.tex", tmp_path)
    assert all(part in text for part in ("Embedding", "İğdır ёлка", "$x$"))
