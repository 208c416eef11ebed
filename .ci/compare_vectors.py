"""Holds the vectors of `headwater neighbors` to those of ONNX Runtime and `tokenizers`.

Usage: compare_vectors.py BINARY MODEL_FOLDER
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

Vector = NDArray[np.float32]

LEAST_COSINE = 0.999
MAX_TOKENS = 256
TASK = "Wait longer between attempts"
TEXTS = {
    "plain": "The delay between retries doubles, and stops at five minutes.",
    "one-letter": "a",
    "accents": "Crème brûlée à São Paulo: naïve Ångström, İstanbul, Straße, Tiếng Việt",
    "decomposed": "Cafe\u0301 re\u0301sume\u0301",
    "chinese": "重试的间隔每次加倍，最多五分钟。retry策略",
    "japanese": "データベースの接続がタイムアウトしました",
    "korean": "재시도 간격은 두 배가 됩니다",
    "alphabets": "Повторный запрос, ΟΔΟΣ, إعادة المحاولة, पुनः प्रयास",
    "punctuation": "don't—“stop”… (a+b)^2 <= $5.00 | x_y/z.rs#L12 ¿qué? «ok» §3",
    "code": "HTTPServer::parse_args(&mut self) -> Result<(), E> 0xDEADBEEF",
    "symbols": "ship🚀it ✓ 5€ ½ ﬁne Ｗide x² 🦀",
    "unseen": "soft\u00adhyphen zero\u200bwidth no\u00a0break tab\there bell\x07s",
    "long-word": "before " + "ab" * 60 + " after",
    "over-long": "The ledger records each payment. " * 40 + "Penguins swim. " * 300,
}


class Peer:
    """The same model in another runtime, behind another tokenizer."""

    def __init__(self, folder: Path) -> None:
        lines = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")
        self.ids = {token: number for number, token in enumerate(lines) if token}
        # The limit is the one in the model's own tokenizer.json.
        tokenizer = Tokenizer(models.WordPiece(self.ids, max_input_chars_per_word=100))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self.tokenizer = tokenizer.compile()
        self.session = onnxruntime.InferenceSession(str(folder / "model.onnx"))

    def vector(self, text: str) -> Vector:
        inner = self.tokenizer.encode(text).ids[: MAX_TOKENS - 2]
        ids = np.array([[self.ids["[CLS]"], *inner, self.ids["[SEP]"]]], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self.session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)


def ours(binary: str, folder: Path, root: Path) -> dict[str, tuple[Vector, float]]:
    """Each text's vector and score, from a corpus that has it as a summary."""
    own = Path(__file__).parent.parent / ".headwater"
    skipped = shutil.ignore_patterns("cache", "models")
    shutil.copytree(own, root / ".headwater", ignore=skipped)
    (root / "docs").mkdir()
    for name, text in TEXTS.items():
        page = f"---\nsummary: {json.dumps(text, ensure_ascii=False)}\n---\n"
        (root / "docs" / f"{name}.md").write_text(page, encoding="utf-8")
    flags = [f"--root={root}", f"--model={folder}", f"--top={len(TEXTS)}", "--json"]
    answer = json.loads(subprocess.check_output([binary, "neighbors", *flags, TASK]))
    [cache] = (root / ".headwater/cache/embeddings").iterdir()
    stored = dict(line.split("\t") for line in cache.read_text().splitlines()[1:])
    return {
        Path(it["path"]).stem: (
            np.frombuffer(bytes.fromhex(stored[it["summary_digest"]]), "<f4"),
            it["score"],
        )
        for it in answer["neighbors"]
    }


def main(binary: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        found = ours(binary, folder, Path(scratch))
    peer = Peer(folder)
    task = peer.vector(TASK)
    failed = []
    for name, text in TEXTS.items():
        (vector, score), expected = found[name], peer.vector(text)
        cosine, gap = float(vector @ expected), abs(score - float(task @ expected))
        print(f"{name:12} cosine {cosine:.7f}, score off by {gap:.5f}")
        if not (cosine >= LEAST_COSINE and gap <= 1 - LEAST_COSINE):
            failed.append(name)
    if failed:
        sys.exit(f"The two runtimes disagree on: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
