"""Runs TensorFlow's MLIR passes for passfuzz, one request after another.

A request is a line with two lengths, then that many bytes of pipeline and of MLIR. A reply is a
line with an exit code and a length, then that many bytes: the module, or the error.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path


def transform(run: Callable[[str, str], str], pipeline: str, module: str, file: Path) -> bytes:
    """The module after the pipeline, in generic form, which only this snapshot pass prints."""
    snapshot = f"snapshot-op-locations{{filename={file} print-op-generic=true}}"
    run(module, f"{pipeline},{snapshot}" if pipeline else snapshot)
    return file.read_bytes()


def main() -> None:
    # Whatever TensorFlow prints must not get between the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(code: int, body: bytes) -> None:
        replies.write(b"%d %d\n" % (code, len(body)) + body)
        replies.flush()

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow as tf

    reply(0, b"")
    requests = sys.stdin.buffer
    while header := requests.readline():
        pipeline, module = (requests.read(int(size)).decode() for size in header.split())
        try:
            run = tf.mlir.experimental.run_pass_pipeline
            reply(0, transform(run, pipeline, module, Path(sys.argv[1], "module.mlir")))
        except tf.errors.OpError as error:
            reply(1, error.message.encode())


if __name__ == "__main__":
    main()
