"""What every encoder does."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import normalize

from tests.workers.encoders.models import scene
from workers.encoders.checkpoint import locate

TEXTS = ["a red circle on white", "A Blue Square", "", "café 東京 🙂", "a red square " * 100]
PROCESSORS = {
    "siglip": "SiglipImageProcessorPil",
    "clip": "CLIPImageProcessorPil",
    "xclip": "VideoMAEImageProcessorPil",
}


@pytest.fixture(scope="module", params=["siglip", "xclip", "tiny siglip", "tiny clip"])
def encoder(request, encoders):
    return encoders[request.param]


@pytest.fixture(scope="module")
def folder(encoder):
    return locate(encoder.name, encoder.revision).folder


@pytest.fixture(scope="module")
def reference(folder):
    return transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)


def test_texts_agree_with_transformers(encoder, folder, reference):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(
        [text.lower() for text in TEXTS],
        padding="max_length",
        truncation=True,
        max_length=reference.config.text_config.max_position_embeddings,
        return_tensors="pt",
    )
    expected = normalize(reference.get_text_features(input_ids=tokens.input_ids).pooler_output).numpy()
    assert (encoder.embed_texts(TEXTS) * expected).sum(1) == pytest.approx(1, abs=0.002)


def test_clips_agree_with_transformers(encoder, folder, reference):
    processor = getattr(transformers, PROCESSORS[reference.config.model_type]).from_pretrained(folder)
    clips = [scene(0, encoder.frames_per_clip or 2), scene(1, encoder.frames_per_clip or 1, 256, 144)]
    for clip, vector in zip(clips, encoder.embed_clips(clips), strict=True):
        pixels = processor(list(clip), return_tensors="pt").pixel_values
        features = reference.get_video_features if encoder.frames_per_clip else reference.get_image_features
        expected = normalize(normalize(features(pixel_values=pixels).pooler_output).mean(0), dim=0).numpy()
        assert vector @ expected == pytest.approx(1, abs=0.01)


def test_any_clip_or_text_gives_a_unit_vector(encoder):
    clips = [scene(0, 3), np.zeros((1, 1, 1, 3), np.uint8), np.full((1, 2, 4000, 3), 255, np.uint8)]
    for vectors in encoder.embed_clips(clips), encoder.embed_texts(["a", " ", "\0" + "x" * 10**6]):
        assert vectors.dtype == np.float32
        assert vectors.shape == (3, encoder.dimension)
        assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_nothing_gives_no_vectors(encoder):
    assert encoder.embed_clips([]).shape == encoder.embed_texts([]).shape == (0, encoder.dimension)


def test_a_still_is_a_clip_in_which_nothing_moves(encoder):
    still, held = encoder.embed_clips([scene(0), scene(0).repeat(2, axis=0)])
    assert still == pytest.approx(held, abs=1e-5)


def test_a_vector_depends_on_neither_its_batch_nor_other_threads(encoder):
    clips, texts = [scene(seed) for seed in range(3)], TEXTS[:3]
    with ThreadPoolExecutor(6) as pool:
        alone = [pool.submit(encoder.embed_clips, [clip]) for clip in clips]
        alone += [pool.submit(encoder.embed_texts, [text]) for text in texts]
    together = np.concatenate([encoder.embed_clips(clips), encoder.embed_texts(texts)])
    assert np.concatenate([call.result() for call in alone]) == pytest.approx(together, abs=1e-5)


@pytest.mark.parametrize("clip", [scene(0)[0], scene(0)[:0], scene(0)[..., :2], scene(0) / 255])
def test_a_malformed_clip_is_refused(encoder, clip):
    with pytest.raises(ValueError, match="uint8 RGB"):
        encoder.embed_clips([clip])
