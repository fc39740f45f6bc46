"""Runs the program against the S3 server that scripts/object-store has started."""

import hashlib
import os
import pathlib
import random
import subprocess
import tempfile
import unittest

import boto3
from cryptography import cobblestone

from faulty_proxy import Proxy

PROGRAM = os.environ["PROGRAM"]
PORT = int(os.environ["STORE_PORT"])
LARGE_MIB = int(os.environ["LARGE_MIB"])
BUCKET = os.environ["AWS_BUCKET"]
KEY = bytes(range(32))
CHUNK, SEALED_CHUNK, HEADER, PART = 16_384, 16_400, 56, 5 << 20
STORE = boto3.client("s3", endpoint_url=f"http://127.0.0.1:{PORT}")


def environment(port=PORT, key=KEY, **more):
    return os.environ | more | {"AWS_ENDPOINT": f"http://127.0.0.1:{port}", "OBJECT_KEY": key.hex()}


def run(*arguments, **settings):
    return subprocess.run([PROGRAM, *map(str, arguments)], env=environment(**settings), capture_output=True)


def hash_as_python_opens(name):
    decryptor, digest = cobblestone.Cobblestone256Decryptor(KEY, name.encode()), hashlib.sha256()
    for piece in STORE.get_object(Bucket=BUCKET, Key=name)["Body"].iter_chunks(1 << 20):
        digest.update(decryptor.update(piece))
    digest.update(decryptor.finalize())
    return digest.digest()


class Store(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.proxy = self.enterContext(Proxy(PORT))
        self.addCleanup(self.proxy.shutdown)
        self.faulty = {"port": self.proxy.server_port}

    def file_of(self, length):
        plain, path = random.Random(length).randbytes(length), self.folder / "plain"
        path.write_bytes(plain)
        return path, plain

    def succeeds(self, *arguments, **settings):
        result = run(*arguments, **settings)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def fails(self, words, *arguments, **settings):
        result = run(*arguments, **settings)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(words, result.stderr.decode())
        return result.stdout

    def test_both_uploads_open_here_and_in_python(self):
        for command in ["put", "put-parts"]:
            for length in [0, 100, CHUNK, PART - 1, PART, 2 * PART + 1]:
                path, plain = self.file_of(length)
                self.succeeds(command, path, "whole")
                self.assertTrue(self.succeeds("get", "whole") == plain)
                self.assertEqual(hash_as_python_opens("whole"), hashlib.sha256(plain).digest())

    def test_ranges(self):
        path, plain = self.file_of(3 * CHUNK + 9)
        self.succeeds("put", path, "ranges")
        for start, end in [(0, 0), (0, 1), (CHUNK - 1, CHUNK + 1), (CHUNK, 2 * CHUNK), (9, 9 * CHUNK)]:
            self.assertTrue(self.succeeds("get", "ranges", start, end) == plain[start:end])
        for start in [CHUNK + 1, len(plain), len(plain) + 1]:
            self.assertTrue(self.succeeds("get", "ranges", start) == plain[start:])
        self.fails("past the object's end", "get", "ranges", 4 * CHUNK)
        self.fails("runs backwards", "get", "ranges", 2, 1)

    def test_an_object_that_is_cut_changed_or_moved_is_refused(self):
        path, plain = self.file_of(3 * CHUNK + 9)
        self.succeeds("put", path, "harmed")
        self.fails("wrong key", "get", "harmed", key=bytes(32))
        sealed = STORE.get_object(Bucket=BUCKET, Key="harmed")["Body"].read()
        edge = HEADER + 2 * SEALED_CHUNK
        for body, words, good in [
            (sealed[:9], "inside its header", 0),
            (sealed[:edge], "truncated at chunk 2", 2),
            (sealed[:-1], "chunk 3 is not authentic", 3),
            (sealed[:edge] + bytes([sealed[edge] ^ 1]) + sealed[edge + 1 :], "chunk 2 is not authentic", 2),
        ]:
            STORE.put_object(Bucket=BUCKET, Key="harmed", Body=body)
            self.assertTrue(plain[: good * CHUNK].startswith(self.fails(words, "get", "harmed")))
        STORE.put_object(Bucket=BUCKET, Key="moved", Body=sealed)
        self.fails("wrong key or context", "get", "moved")

    def test_a_connection_that_is_cut_in_a_response(self):
        path, plain = self.file_of(4 << 20)
        self.succeeds("put", path, "cut")
        self.proxy.responses_to_cut = 1
        self.assertTrue(self.succeeds("get", "cut", 5, **self.faulty) == plain[5:])
        self.assertEqual(self.proxy.responses_to_cut, 0)
        self.proxy.responses_to_cut = 99
        output = self.fails("error", "get", "cut", 5, **self.faulty)
        self.assertTrue(0 < len(output) < len(plain) - 5 and plain[5:].startswith(output))

    def test_a_part_that_is_cut_and_then_sent_twice_is_the_same_bytes(self):
        path, plain = self.file_of(2 * PART + 7)
        self.proxy.parts_to_cut = self.proxy.answers_to_lose = 1
        self.succeeds("put-parts", path, "twice", **self.faulty)
        first, second = self.proxy.copies
        self.assertEqual((first, self.proxy.parts_to_cut), (second, 0))
        self.assertEqual(hash_as_python_opens("twice"), hashlib.sha256(plain).digest())

    def test_a_failed_upload_leaves_no_object_and_no_parts(self):
        path, _ = self.file_of(2 * PART + 7)
        self.proxy.parts_to_cut = 99
        self.fails("error", "put-parts", path, "failed", **self.faulty)
        for command in ["put", "put-parts"]:
            self.fails("Is a directory", command, self.folder, "failed")
        self.assertNotIn("Contents", STORE.list_objects_v2(Bucket=BUCKET, Prefix="failed"))
        self.assertNotIn("Uploads", STORE.list_multipart_uploads(Bucket=BUCKET, Prefix="failed"))

    def test_a_slow_response_outlasts_the_timeout_and_a_silent_one_does_not(self):
        path, plain = self.file_of(1 << 20)
        self.succeeds("put", path, "slow")
        self.proxy.pause = 0.85
        self.assertTrue(self.succeeds("get", "slow", **self.faulty) == plain)
        self.assertEqual(len(self.proxy.ranges), 2, "the body was cut off and asked for again")
        self.proxy.pause = 2
        self.fails("timed out", "get", "slow", AWS_READ_TIMEOUT="300ms", **self.faulty)

    def test_an_object_that_is_replaced_between_the_requests_is_not_called_damaged(self):
        path, _ = self.file_of(100)
        self.succeeds("put", path, "replaced")
        self.proxy.after_get = lambda: self.succeeds("put", path, "replaced")
        self.fails("was replaced", "get", "replaced", **self.faulty)

    def test_a_range_ends_with_the_object(self):
        path, plain = self.file_of(100)
        self.succeeds("put", path, "short")
        self.assertEqual(self.succeeds("get", "short", **self.faulty), plain)
        self.assertEqual(self.proxy.ranges, ["bytes=0-55", f"bytes=56-{HEADER + 100 + 16 - 1}"])

    def test_an_upload_is_aborted_only_when_no_part_is_in_flight(self):
        path, _ = self.file_of(8 * PART)
        self.proxy.refuses_part_2 = True
        for command in ["put", "put-parts"]:
            self.fails("403", command, path, "aborted", **self.faulty)
        self.assertEqual(self.proxy.aborts_in_flight, 0)
        self.assertNotIn("Uploads", STORE.list_multipart_uploads(Bucket=BUCKET, Prefix="aborted"))

    def test_a_pipe_and_a_file_without_a_length_are_read_to_their_ends(self):
        _, plain = self.file_of(2 * PART + 7)
        for command in ["put", "put-parts"]:
            subprocess.run([PROGRAM, command, "/dev/stdin", "piped"], env=environment(), input=plain, check=True)
            self.assertTrue(self.succeeds("get", "piped") == plain)
            self.succeeds(command, "/proc/version", "piped")
            self.assertEqual(self.succeeds("get", "piped"), pathlib.Path("/proc/version").read_bytes())

    def test_a_large_object_takes_constant_memory(self):
        path, peak, digest = self.folder / "large", self.folder / "peak", hashlib.sha256()
        with path.open("wb") as file:
            for seed in range(LARGE_MIB):
                piece = random.Random(seed).randbytes(4096) * 256
                file.write(piece)
                digest.update(piece)

        def hash_of_output(*arguments):
            command = ["time", "-f", "%M", "-o", peak, PROGRAM, *arguments]
            with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE) as child:
                output = hashlib.file_digest(child.stdout, "sha256").digest()
            mebibytes = int(peak.read_text().split()[-1]) >> 10
            print(f"{arguments[0]} of {LARGE_MIB} MiB: at most {mebibytes} MiB of memory")
            self.assertEqual(child.returncode, 0)
            self.assertLess(mebibytes, 128)
            return output

        for command in ["put", "put-parts"]:
            hash_of_output(command, path, "large")
            self.assertEqual(hash_of_output("get", "large"), digest.digest())
            self.assertEqual(hash_as_python_opens("large"), digest.digest())
            STORE.delete_object(Bucket=BUCKET, Key="large")
