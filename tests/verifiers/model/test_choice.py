import math
import subprocess
import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from sayso.records.errors import InputError, VerifierUnavailableError
from sayso_verifiers.model import ModelChoice
from tests.verifiers.model.checkpoints import CONFIG, write_config_and_tokenizer, write_tiny_deberta


def refusal(name):
    with pytest.raises(VerifierUnavailableError) as caught:
        ModelChoice(str(name)).load()
    message = str(caught.value)
    assert "--verifier rules" in message
    assert "--model FOLDER" in message
    return message


def write_counting_graph(file):
    """Its three scores are the number of tokens, the number in the hypothesis, and zero."""
    nodes = [
        helper.make_node("ReduceSum", ["attention_mask"], ["all"]),
        helper.make_node("ReduceSum", ["token_type_ids"], ["second"]),
        helper.make_node("Concat", ["all", "second", "zero"], ["counts"], axis=1),
        helper.make_node("Cast", ["counts"], ["logits"], to=TensorProto.FLOAT),
    ]
    names = ["input_ids", "attention_mask", "token_type_ids"]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in names]
    output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 3])
    zero = numpy_helper.from_array(np.zeros((1, 1), np.int64), "zero")
    graph = helper.make_graph(nodes, "counting", inputs, [output], [zero])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(model.SerializeToString())


def test_the_import_and_the_default_fingerprint_load_no_heavy_library():
    program = (
        "import sys; from sayso_verifiers.model import ModelChoice; ModelChoice().fingerprint;"
        "print({'numpy', 'onnx', 'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_an_argument_wins_over_the_environment(folder, monkeypatch):
    monkeypatch.setenv("SAYSO_MODEL", str(folder))
    assert ModelChoice().load().max_tokens == 125
    assert ModelChoice("owner/name").name == "owner/name"


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv("SAYSO_PRECISION", "int4")
    with pytest.raises(InputError, match="int8 or float32"):
        ModelChoice()


@pytest.mark.parametrize("other", ["not_entailment", "NON-ENTAILMENT", "contradiction"])
def test_a_model_with_two_labels_never_contradicts(folder, other):
    def judge(first, second):
        write_tiny_deberta(folder, id2label={"0": first, "1": second})
        return ModelChoice(str(folder), precision="float32").load().judge([("a", "b")])[0]

    one, swapped = judge("ENTAILMENT", other), judge(other, "ENTAILMENT")
    assert one.contradiction == swapped.contradiction == 0
    assert one.entailment == swapped.neutral != swapped.entailment


@pytest.mark.parametrize(
    "names", [["LABEL_0", "LABEL_1"], ["negative", "neutral", "positive"], ["entailment"]]
)
def test_labels_that_are_not_those_of_nli_are_refused(folder, names):
    write_config_and_tokenizer(folder, CONFIG | {"id2label": dict(enumerate(names))})
    assert names[0] in refusal(folder)


@pytest.mark.parametrize("file", ["model.onnx", "onnx/model.onnx"])
def test_another_architecture_runs_from_its_own_graph(folder, file):
    write_config_and_tokenizer(folder, CONFIG | {"model_type": "bert"})
    assert "model.onnx" in refusal(folder)
    write_counting_graph(folder / file)
    (judgement,) = ModelChoice(str(folder)).load().judge([("a", "b")])
    assert math.log(judgement.contradiction / judgement.neutral) == pytest.approx(7)
    assert math.log(judgement.entailment / judgement.neutral) == pytest.approx(3)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_named(folder, file):
    (folder / file).write_text("{ cut short")
    assert f"its {file}" in refusal(folder)
    (folder / file).unlink()
    assert f"no {file}" in refusal(folder)


def test_a_folder_that_is_not_there_is_refused(tmp_path):
    assert "neither a folder nor" in refusal(tmp_path / "absent")
