import pytest
import torch
import transformers

from tbbench_models.refine.clip_loss import TripletEmbeddingLoss, embed_triplets, triplet_sentence
from tests.support.tiny_models import tiny_tokenizer


@pytest.fixture
def features():
    torch.manual_seed(0)
    return [torch.randn(4, size, requires_grad=True) for size in (3, 5, 2)]


@pytest.mark.parametrize("distance", ["l1", "cosine"])
def test_the_loss_is_the_weighted_sum_over_true_triplets(features, distance):
    loss = TripletEmbeddingLoss(10, 6, weight=1.5, distance=distance)
    pairs, text = torch.tensor([0, 2, 2]), torch.randn(3, 6)
    expected = 0
    for pair, wanted in zip(pairs, text, strict=True):
        fused = loss.mlp(torch.cat([part[pair] for part in features]))
        cosine = fused @ wanted / fused.norm() / wanted.norm()
        expected += (fused - wanted).abs().sum() if distance == "l1" else -cosine
    value = loss(*features, pairs, text)
    assert value.item() == pytest.approx(1.5 * expected.item(), rel=1e-5)
    value.backward()
    assert [part.grad.any(dim=1).tolist() for part in features] == [[True, False, True, False]] * 3


def test_a_batch_without_true_triplets_adds_nothing(features):
    value = TripletEmbeddingLoss(10, 6)(*features, torch.zeros(0, dtype=int), torch.zeros(0, 6))
    value.backward()
    assert value.item() == 0


def test_text_of_another_shape_is_not_broadcast(features):
    with pytest.raises(ValueError, match="shape"):
        TripletEmbeddingLoss(10, 6)(*features, torch.tensor([0, 1]), torch.zeros(1, 6))


def test_the_sentence_is_the_papers_template():
    assert triplet_sentence("lean_on", "elephant") == "A scene of a person lean on an elephant"
    assert triplet_sentence("hold", "cup") == "A scene of a person hold a cup"


def test_triplets_are_embedded_by_clip(tmp_path):
    tokenizer = tiny_tokenizer()
    tokenizer.model_max_length = 64
    tokenizer.save_pretrained(tmp_path / "clip")
    size = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    size["num_attention_heads"] = 2
    text = {**size, "vocab_size": len(tokenizer), "eos_token_id": tokenizer.pad_token_id}
    text["bos_token_id"] = None
    config = transformers.CLIPConfig(text_config=text, vision_config=size, projection_dim=6)
    transformers.CLIPModel(config).save_pretrained(tmp_path / "clip")
    triplets = [("hold", "cup"), ("lean_on", "elephant"), ("hold", "cup")]
    vectors = embed_triplets(triplets, str(tmp_path / "clip"))
    assert vectors.shape == (3, 6)
    assert not vectors.requires_grad
    assert torch.allclose(vectors[0], vectors[2])
    assert not torch.allclose(vectors[0], vectors[1])
