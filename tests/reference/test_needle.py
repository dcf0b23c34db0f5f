"""The needle test's verdicts, probabilities and ranked heads are those of transformers on the same tokens."""

import pytest
import torch
from tokenizers import Tokenizer

import tracer


@pytest.mark.parametrize("facts", [1, 2])
def test_the_map_on_both_sides_of_the_trained_length(cli, sample, facts):
    model = tracer.load(sample)
    tokenizer = Tokenizer.from_file(str(sample / "tokenizer.json"))
    options = ["--lengths", "128,640", "--depths", "0,0.75", "--facts", str(facts), "--show-ids"]
    for cell in cli("needle", sample, *options, "--exact", "--device", "cpu")["results"]:
        ids = cell["ids"]
        (answer,) = tokenizer.encode(" " + cell["answer"], add_special_tokens=False).ids
        output = model(torch.tensor([ids]), output_attentions=True)
        probability = output.logits[0, -1].softmax(-1)[answer].item()
        assert cell["probability"] == pytest.approx(probability, rel=1e-2)
        assert tokenizer.decode(tracer.greedy(model, ids, 8)).startswith(cell["reply"])

        patterns = torch.stack([layer[0, :, -1] for layer in output.attentions])
        shares = sum(patterns[..., begin:end].sum(-1) for begin, end in cell["fact_positions"])
        ranked = [sum(head["attention"]) for head in cell["heads"]]
        assert ranked == pytest.approx(shares.flatten().topk(len(ranked)).values.tolist(), abs=1e-3)
        own = [shares[head["layer"], head["head"]].item() for head in cell["heads"]]
        assert ranked == pytest.approx(own, abs=1e-3)
