import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from morphbench.embeddings.embedding import unit_length
from morphbench.embeddings.encoder import Encoder
from morphbench.embeddings.features import Encoded, Features, write_features
from morphbench.embeddings.subwords import build_windows
from morphbench.errors import UserError
from morphbench.sources.encoders import fetch_encoder, locate_encoder
from morphbench.store import write_json

SENTENCES = [["sokaklarda", "ev", "var"], ["su"], ["Ali", "geldi"]]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
CONFIGS = {
    "bert": lambda: transformers.BertConfig(vocab_size=128, max_position_embeddings=64, **SIZES),
    "roberta": lambda: transformers.XLMRobertaConfig(vocab_size=128, max_position_embeddings=66, **SIZES),
    "t5": lambda: transformers.T5Config(vocab_size=128, d_model=32, d_ff=32, num_layers=2, num_heads=2),
    "xlnet": lambda: transformers.XLNetConfig(vocab_size=128, d_model=32, d_inner=32, n_layer=2, n_head=2),
}


@pytest.mark.parametrize(("family", "piece"), [*((family, "first") for family in CONFIGS), ("bert", "last")])
def test_vectors_are_those_of_a_plain_loop(tiny_encoder, tmp_path, family, piece):
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    model = transformers.AutoModel.from_config(CONFIGS[family]()).eval()
    if family == "t5":
        model.shared.weight.data *= 1e5  # Its layers are not normalised, so this takes them beyond float16.
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path)
    expected = []
    for sentence in SENTENCES:
        inputs = tokenizer(sentence, is_split_into_words=True, return_tensors="pt")
        layers = (model.encoder if family == "t5" else model)(inputs.input_ids, output_hidden_states=True).hidden_states
        spans = map(inputs.word_to_tokens, range(len(sentence)))
        expected += [sum(layers[1:])[0, span.start if piece == "first" else span.end - 1].detach() for span in spans]
    vectors = Encoder(tmp_path, "cpu", piece).encode_sentences([*SENTENCES, ["a"] * 200])[0].astype(np.float32)
    assert len(vectors) == 206
    np.testing.assert_allclose(unit_length(vectors[:6]), unit_length(np.stack(expected)), atol=0.01)


def test_unknown_words_are_not_covered_and_long_sentences_stay_aligned(tiny_encoder):
    encoder = Encoder(tiny_encoder, "cpu")
    sentences = [["ev", "\u200b", "дом", "var"], ["su"] * 699 + ["ev"], ["a" * 90], ["\u200b"]]
    vectors, has_vector = encoder.encode_sentences(sentences)
    assert vectors.shape == (706, 32)
    assert vectors.any(axis=1).all()
    assert np.flatnonzero(~has_vector).tolist() == [1, 2, 705]
    inputs = encoder.tokenizer(["ev", "дом", "var"], is_split_into_words=True, return_tensors="pt")
    layers = transformers.AutoModel.from_pretrained(tiny_encoder)(**inputs, output_hidden_states=True).hidden_states
    firsts = [inputs.word_ids().index(word) for word in range(3)]
    np.testing.assert_allclose(vectors[[0, 2, 3]], sum(layers[1:])[0, firsts].detach(), atol=0.1)
    # A window holds 30 of these words, so the last one has ten.
    np.testing.assert_allclose(vectors[694:704], encoder.encode_sentences([["su"] * 9 + ["ev"]])[0], atol=0.1)


def train_tokenizer(kind):
    tokenizer = Tokenizer(models.BPE())
    if kind == "byte-level":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    elif kind == "metaspace":
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    else:
        tokenizer.normalizer = normalizers.Replace(" ", "▁")
    texts = ["sokaklarda ev var", "ev var", "Ali geldi su"] * 5
    tokenizer.train_from_iterator(texts, trainers.BpeTrainer(vocab_size=32, special_tokens=["<s>"]))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>")


@pytest.mark.parametrize("kind", ["byte-level", "metaspace", "no pre-tokenizer", "slow"])
def test_subwords_are_those_of_the_running_sentence(kind):
    tokenizer = transformers.ByT5Tokenizer() if kind == "slow" else train_tokenizer(kind)
    for max_length in (100, 11):
        for forms in SENTENCES:
            windows = build_windows(tokenizer, [forms], "tr", max_length)
            actual = [subword_id for window in windows for subword_id in window.subword_ids]
            assert actual == tokenizer(" ".join(forms), add_special_tokens=False).input_ids
            words = [window.subword_ids[start:stop] for window in windows for start, stop in window.word_spans]
            for form, subword_ids in zip(forms, words, strict=True):
                assert form in "".join(tokenizer.convert_ids_to_tokens(subword_ids))


@pytest.mark.parametrize(("language", "expected"), [("tr", ["ırmak", "incir"]), ("fi", ["irmak", "incir"])])
def test_an_uncased_tokenizer_gets_the_languages_lower_case(language, expected):
    vocabulary = {token: index for index, token in enumerate(["[UNK]", "ırmak", "irmak", "incir"])}
    tokenizer = transformers.BertTokenizer(vocabulary, do_lower_case=True, strip_accents=False)
    (window,) = build_windows(tokenizer, [["Irmak", "İncir"]], language, 10)
    assert tokenizer.convert_ids_to_tokens(window.subword_ids) == expected


def test_a_causal_model_is_read_after_it_has_seen_the_whole_word(tmp_path):
    torch.manual_seed(0)
    tokenizer = train_tokenizer("byte-level")
    model = transformers.GPT2Model(transformers.GPT2Config(vocab_size=64, n_embd=32, n_layer=2, n_head=2)).eval()
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path)
    ids = torch.tensor([tokenizer("<s>sokaklarda").input_ids])
    expected = sum(model(ids, output_hidden_states=True).hidden_states[1:])[:, -1].detach().numpy()
    actual = Encoder(tmp_path, "cpu").encode_sentences([["sokaklarda"]])[0].astype(np.float32)
    np.testing.assert_allclose(unit_length(actual), unit_length(expected), atol=0.02)


@pytest.mark.parametrize(
    ("pattern", "message"), [("*.safetensors", "safetensors"), ("tokenizer*", "no vocabulary"), ("tokenizer.json", "")]
)
def test_a_directory_that_lacks_a_file_is_refused(tiny_encoder, tmp_path, pattern, message):
    directory = shutil.copytree(tiny_encoder, tmp_path / "encoder", ignore=shutil.ignore_patterns(pattern))
    with pytest.raises(UserError, match=f"{message}.*`model`"):
        Encoder(directory, "cpu")


def test_a_model_without_tokenizer_files_is_refused_when_it_is_fetched(tiny_encoder, tmp_path):
    directory = shutil.copytree(tiny_encoder, tmp_path / "encoder", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(UserError, match="no tokenizer files"):
        fetch_encoder(str(directory))


def test_weights_that_do_not_load_are_refused_but_a_missing_pooler_is_not(tiny_encoder, tmp_path):
    path = shutil.copytree(tiny_encoder, tmp_path / "encoder") / "model.safetensors"
    weights = {name: values for name, values in load_file(path).items() if "pooler" not in name}
    save_file(weights, path, {"format": "pt"})
    assert Encoder(path.parent, "cpu").encode_sentences([["ev"]])[1].all()
    save_file({f"wrapper.{name}": values for name, values in weights.items()}, path, {"format": "pt"})
    with pytest.raises(UserError, match="weights are missing"):
        Encoder(path.parent, "cpu")


def test_each_distinct_text_is_encoded_once(tiny_encoder, tmp_path):
    fetched = tmp_path / "encoder.json"
    settings = {"device": "cpu", "piece": None, "language": "tr"}
    write_json(fetched, {"folder": str(tiny_encoder)})
    first = [*SENTENCES[:2], ["дом"], SENTENCES[0]]
    second = [*SENTENCES[::-1], ["дом"]]
    assert write_features(fetched, first, settings, tmp_path / "a") == 3
    assert write_features(fetched, second, settings, tmp_path / "b", Encoded(first, Features(tmp_path / "a"))) == 1
    for name, sentences in {"a": first, "b": second}.items():
        vectors, has_vector = Encoder(tiny_encoder, "cpu").encode_sentences(sentences)
        np.testing.assert_allclose(Features(tmp_path / name).vectors, vectors, atol=0.05)
        assert (Features(tmp_path / name).has_vector == has_vector).all()


def test_a_model_that_left_the_cache_is_fetched_at_its_recorded_commit(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda model, revision, **_: f"{model}/{revision}")
    write_json(tmp_path / "encoder.json", {"model": "a/b", "folder": str(tmp_path / "deleted"), "revision": "c0"})
    assert locate_encoder(tmp_path / "encoder.json").as_posix() == "a/b/c0"
