"""Downloads, from a loopback server that stalls, cuts and lies."""

import bz2
import gzip
import hashlib
import io
import lzma
import random
import tarfile
import threading
import time
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from morphbench.errors import UserError
from morphbench.sources import transfer
from morphbench.sources.download import checksum, fetch
from morphbench.sources.encoders import fetch_encoder

DATA = random.Random(0).randbytes(20_000).hex().encode()
SHA = hashlib.sha256(DATA).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Each request gets the next of the server's `faults`, or else its `habit`."""

    def do_GET(self):
        server = self.server
        fault = server.faults.pop(0) if server.faults else server.habit
        body, tag = fault.get("body", DATA), fault.get("tag", '"1"')
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.starts.append(start)
        if fault.get("no_ranges") or (self.headers.get("If-Range", tag) != tag and not fault.get("any_version")):
            start = 0
        headers = {"ETag": tag, "Content-Length": len(body) - start}
        status = 200
        if start:
            start = fault.get("start", start)
            status, span = (206, f"{start}-{len(body) - 1}") if start < len(body) else (416, "*")
            headers["Content-Range"] = f"bytes {span}/{len(body)}"
        self.send_response(fault.get("status", status))
        for name, value in (headers | fault.get("headers", {})).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body[start:][: fault.get("cut")])
            for at in range(start + fault.get("cut", 0), len(body)) if fault.get("trickle") else ():
                self.wfile.write(body[at : at + 1])
                time.sleep(0.02)
        if fault.get("stall"):
            server.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(transfer, "WAITS", (0,) * 5)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.faults, http.habit, http.starts, http.closing = [], {}, [], threading.Event()
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.closing.set()
        http.shutdown()


@pytest.fixture
def get(server, tmp_path, monkeypatch):
    monkeypatch.delenv("MORPHBENCH_MIRROR", raising=False)

    def get(sha256=None, name="a.txt", mirror=None, **more):
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        pin = {"url": url, "path": None, "sha256": sha256, "members": [], "exclude": []} | more
        found = fetch(pin, tmp_path / "link", tmp_path / "cache", mirror)
        content = (tmp_path / "link").read_bytes()
        assert found["sha256"] == hashlib.sha256(content).hexdigest()
        return content

    return get


@pytest.mark.parametrize("pin", [SHA, None])
def test_a_file_is_downloaded_once_and_again_when_its_copy_is_corrupt(server, get, tmp_path, pin):
    assert get(pin) == get(pin) == DATA
    assert len(server.starts) == 1
    (tmp_path / "link").write_bytes(DATA[:-1])
    assert get(pin) == DATA
    assert len(server.starts) == 2


def test_the_mirror_comes_before_the_network(server, get, write, tmp_path):
    write(f"mirror/127.0.0.1:{server.server_port}/çay/a b.txt", DATA)
    assert get(SHA, "%C3%A7ay/a%20b.txt", str(tmp_path / "mirror")) == DATA
    assert not server.starts


OLD = {"body": DATA[::-1], "cut": 500, "tag": '"0"'}
NO_LENGTH = {"headers": {"Content-Length": None}}


@pytest.mark.parametrize(
    ("faults", "habit", "starts"),
    [
        pytest.param([{"cut": 500}], {}, [0, 500], id="cut"),
        pytest.param([], {"cut": 4000}, list(range(0, 40_000, 4000)), id="cut more often than there are retries"),
        pytest.param([{"status": 503}, {"status": 429}], {}, [0, 0, 0], id="busy"),
        pytest.param([{"cut": 500}], {"no_ranges": True}, [0, 500], id="ignores ranges"),
        pytest.param([{"cut": 500}, {"start": 400}], {}, [0, 500, 0], id="sends another range"),
        pytest.param([OLD], {}, [0, 500], id="the file changes"),
        pytest.param([OLD], {"any_version": True}, [0, 500, 0], id="the file changes and If-Range is ignored"),
        pytest.param([OLD | {"tag": None}], {"tag": None}, [0, 0], id="the file changes and has no version"),
        pytest.param([NO_LENGTH | {"cut": 500}], {}, [0, 500], id="cut with no length"),
        pytest.param([NO_LENGTH], {}, [0, 40_000], id="whole with no length"),
        pytest.param([NO_LENGTH | {"cut": 9, "tag": None}], NO_LENGTH | {"tag": None}, [0] * 3, id="bare and cut"),
        pytest.param([{"headers": {"Content-Length": 50_000}}], {}, [0, 40_000], id="promises too much"),
        pytest.param([{"body": gzip.compress(DATA), "headers": {"Content-Encoding": "gzip"}}], {}, [0], id="encoded"),
    ],
)
def test_the_whole_file_comes_through(server, get, faults, habit, starts):
    server.faults, server.habit = list(faults), habit
    assert get() == DATA
    assert server.starts == starts


@pytest.mark.parametrize("fault", ["stall", "trickle"])
def test_a_stalled_download_is_resumed(server, get, monkeypatch, capsys, fault):
    monkeypatch.setattr(transfer, "STALL_SECONDS", 0.5)
    server.faults = [{"cut": 5000, fault: True}]
    assert get() == DATA
    assert 5000 <= server.starts[-1] < 6000
    shown = capsys.readouterr().err
    assert "Trying again" in shown
    assert "a.txt: 100%" in shown


def test_the_workflow_shows_progress_and_retries_on_the_terminal(server, snakemake, tmp_path):
    server.faults = [{"cut": 500}]
    languages = {"hu": {"corpus": f"http://127.0.0.1:{server.server_port}/a.txt"}}
    output = snakemake(
        tmp_path, {"study": "s", "select": {"embeddings": "surface"}, "languages": languages}, "download"
    )
    assert "Trying again in 1 s" in output
    assert "a.txt: 100%" in output
    assert [path.read_bytes() for path in tmp_path.glob("results/s/sources/*/a.txt")] == [DATA]


def test_a_file_damaged_between_runs_is_fetched_again_and_no_job_is_repeated(server, snakemake, tmp_path):
    server.habit = {"body": (text := b"egy kutya meg egy macska\n" * 50)}
    corpus = {"url": f"http://127.0.0.1:{server.server_port}/a.txt", "sha256": hashlib.sha256(text).hexdigest()}
    study = {"study": "s", "text": {"shards": 1}, "languages": {"hu": {"corpus": corpus}}}
    study |= {"select": {"embeddings": "surface"}}
    snakemake(tmp_path, study, "download")
    (cached,) = tmp_path.glob("downloads/*/*/a.txt")
    cached.write_bytes(text.replace(b"kutya", b"kecsk"))
    assert "has changed since it was downloaded" in snakemake(tmp_path, study, "results/s/hu/corpus")
    assert "kutya" in (tmp_path / "results/s/hu/corpus/words.json").read_text()
    cached.write_bytes(b"cut")
    assert "Nothing to be done" in snakemake(tmp_path, study, "results/s/hu/corpus")


def test_moving_a_study_with_its_cache_reruns_nothing(server, snakemake, tmp_path):
    language = {"corpus": f"http://127.0.0.1:{server.server_port}/a.txt"}
    study = {"study": "s", "select": {"embeddings": "surface"}, "languages": {"hu": language}}
    (tmp_path / "before").mkdir()
    snakemake(tmp_path / "before", study, "download")
    directory = (tmp_path / "before").rename(tmp_path / "after")
    assert "Nothing to be done" in snakemake(directory, study, "download")
    assert [path.read_bytes() for path in directory.glob("results/s/sources/*/a.txt")] == [DATA]


def test_a_later_run_carries_on(server, get):
    server.faults, server.habit = [{"cut": 500}], {"status": 500}
    with pytest.raises(UserError, match="after the 500 bytes"):
        get()
    server.habit = {}
    assert get() == DATA
    assert server.starts == [0] + [500] * 6


def test_wrongly_joined_pieces_are_caught_by_the_pin_and_fetched_again(server, get):
    server.faults = [OLD | {"tag": '"1"'}]
    assert get(SHA) == DATA
    assert server.starts == [0, 500, 0]


def test_the_hosts_wait_is_kept(server, get, monkeypatch):
    waits = []
    monkeypatch.setattr(transfer.time, "sleep", waits.append)
    server.faults = [{"status": 429, "headers": {"Retry-After": 7}}]
    assert (get(), waits) == (DATA, [7])


def test_a_gz_file_stays_packed_when_the_host_calls_it_encoded(server, get):
    server.habit = {"body": gzip.compress(DATA), "headers": {"Content-Encoding": "gzip"}}
    assert gzip.decompress(get(name="a.txt.gz")) == DATA


def test_the_start_of_a_file_does_not_pass_for_the_whole(get):
    assert get(first_bytes=700) == DATA[:700]
    assert get() == DATA


@pytest.mark.parametrize(
    ("habit", "pin", "message", "requests"),
    [
        ({"cut": 100, "no_ranges": True}, None, "Could not download", 6),
        ({"status": 404}, None, "404", 1),
        ({"body": b"<!doctype html><p>Sign in"}, None, "web page", 1),
        ({"body": b""}, None, "gives nothing", 1),
        ({"headers": {"Content-Length": 100}}, SHA, "wrong checksum", 1),
        ({}, "0" * 64, f"(?s)expected {'0' * 64}.*found +{SHA}", 1),
    ],
    ids=["always cut", "missing", "page", "empty", "promises too little", "wrong pin"],
)
def test_a_failed_download_leaves_nothing_that_passes_for_the_file(
    server, get, tmp_path, habit, pin, message, requests
):
    server.habit = habit
    with pytest.raises(UserError, match=message):
        get(pin)
    assert len(server.starts) == requests
    assert not [*tmp_path.rglob("a.txt"), *tmp_path.glob("link")]
    server.habit = {}
    assert get() == DATA


def pack_zip(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.txt", content)
    return stream.getvalue()


def pack_tar(content):
    stream = io.BytesIO()
    member = tarfile.TarInfo("a.txt")
    member.size = len(content)
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


PACKERS = {"a.gz": gzip.compress, "a": gzip.compress, "a.bz2": bz2.compress, "a.xz": lzma.compress}
PACKERS |= {"a.zip": pack_zip, "b": pack_zip, "a.tar": pack_tar, "a.tgz": lambda data: gzip.compress(pack_tar(data))}


@pytest.mark.parametrize("name", PACKERS)
def test_a_truncated_packed_file_is_refused_and_not_cached(server, get, tmp_path, name):
    content = PACKERS[name](DATA)
    server.habit = {"body": content[: len(content) // 2]}
    with pytest.raises(UserError, match="cut short"):
        get(name=name)
    assert not list(tmp_path.rglob(name))
    server.habit = {"body": content}
    assert get(name=name) == content


HTML = {"Content-Type": "text/html; charset=utf-8"}


@pytest.mark.parametrize(
    ("habit", "message"),
    [
        ({"body": gzip.compress(DATA)[:9000], "headers": {"Content-Encoding": "gzip"}}, "cut short"),
        ({"body": b"<head><title>Sign in</title></head>", "headers": HTML}, "web page"),
        ({"body": b'\n<form action="/login"><input name="user">', "headers": HTML}, "web page"),
        ({"body": "<html><p>Sign in".encode("utf-16")}, "web page"),
        ({"body": gzip.compress(b"<!DOCTYPE html>Sign in")}, "web page"),
        ({"body": b'{"error": "unauthorised"}'}, "web page"),
        ({"status": 302, "headers": {"Location": "http://[broken/a.txt"}}, "malformed"),
        ({"status": 302, "headers": {"Location": "http://127.0.0.1:port/a.txt"}}, "malformed"),
        ({"status": 302, "headers": {"Location": "/\xff\xfe"}}, "malformed"),
        ({"status": 302}, "302"),
    ],
)
def test_a_reply_that_is_not_the_file_is_refused_and_not_cached(server, get, tmp_path, habit, message):
    server.habit = habit
    with pytest.raises(UserError, match=message):
        get()
    assert not list(tmp_path.rglob("a.txt"))
    server.habit = {"headers": HTML}
    assert get() == DATA


def test_each_version_of_a_url_keeps_its_own_copy(server, get, tmp_path):
    assert get(SHA) == DATA
    first_copy = (tmp_path / "link").resolve()
    server.habit = {"body": DATA[::-1]}
    assert get(hashlib.sha256(DATA[::-1]).hexdigest()) == get() == DATA[::-1]
    assert first_copy.read_bytes() == get(SHA) == DATA
    assert len(server.starts) == 2


@pytest.mark.parametrize("habit", [{"status": 503}, {"body": b"<html>"}, {}], ids=["retries", "page", "checksum"])
def test_no_message_shows_a_query_value(server, get, capsys, habit):
    server.habit = habit
    with pytest.raises(UserError, match=r"a\.txt\?token=\*\*\*&v=\*\*\*") as caught:
        get("0" * 64, "a.txt?token=first secret&v=secret")
    assert "secret" not in str(caught.value) + "".join(capsys.readouterr())


def test_no_output_or_log_of_a_study_holds_a_query_value(server, snakemake, tmp_path):
    server.faults = [{"status": 503}]
    server.habit = {"body": b"egy kutya meg egy macska .\n" * 50}
    (tmp_path / "pairs.tsv").write_text("kutya\tmacska\t9\nkutya\tegy\t1\n")
    url = f"http://127.0.0.1:{server.server_port}/a.txt?token=TOPSECRET"
    language = {"corpus": url, "datasets": {"pairs": {"task": "similarity", "source": "pairs.tsv"}}}
    select = {"embeddings": "random", "tasks": "similarity"}
    study = {"study": "s", "seeds": 1, "text": {"shards": 1}, "select": select, "languages": {"hu": language}}
    output = snakemake(tmp_path, study) + snakemake(tmp_path, study, "--report", "workflow.html")
    assert "TOPSECRET" not in output
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"TOPSECRET" in path.read_bytes()] == ["study.yaml"]
    sources = (tmp_path / "results/s/tables/sources.csv").read_text()
    assert f"a.txt?token=***,,,{hashlib.sha256(server.habit['body']).hexdigest()}" in sources


def test_an_archive_is_pinned_by_its_selected_members_alone(tmp_path):
    def pin(members):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            for name, content in members:
                archive.writestr(name, content)
        return checksum(tmp_path / "a.zip", ["*.txt"], [])

    first = pin([("a.txt", "1"), ("b.txt", "2")])
    assert pin([("b.txt", "2"), ("README", "more"), ("a.txt", "1")]) == first
    assert pin([("a.txt", "1"), ("b.txt", "3")]) != first
    assert pin([("a.txt", "1"), ("c.txt", "2")]) != first


def test_an_encoder_with_only_pickled_weights_is_refused(write, tmp_path):
    write("model/pytorch_model.bin", b"\x80\x04")
    with pytest.raises(UserError, match="never opened"):
        fetch_encoder(str(tmp_path / "model"))
