"""Running a picture tower through transformers, on a GPU."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from workers.encoders.checkpoint import Checkpoint
from workers.encoders.inputs import PictureInput


class Batches:
    """Runs work in batches, and halves their size for good each time that memory runs out."""

    def __init__(self, size: int) -> None:
        self.size = size

    def map(self, work: Callable[[torch.Tensor], torch.Tensor], items: torch.Tensor) -> torch.Tensor:
        results, done = [], 0
        while done < len(items):
            batch = items[done : done + self.size]
            try:
                results.append(work(batch))
                done += len(batch)
                continue
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
            # Outside the handler, whose traceback holds the failed batch's tensors.
            self.size = len(batch) // 2
            torch.cuda.empty_cache()
        return torch.cat(results)


class CudaPictures:
    def __init__(
        self, checkpoint: Checkpoint, pictures: PictureInput, batch_frames: int, device: str = "cuda"
    ) -> None:
        model = AutoModel.from_pretrained(checkpoint.folder, dtype=torch.float16, use_safetensors=True)
        del model.text_model
        self._model = model.to(device)
        self._device = device
        self._frames = checkpoint.architecture.frames
        self._mean = torch.from_numpy(pictures.mean).to(device)
        self._deviation = torch.from_numpy(pictures.deviation).to(device)
        self._batches = Batches(max(1, batch_frames // (self._frames or 1)))

    def __call__(self, views: Iterable[NDArray[np.uint8]]) -> NDArray[np.float32]:
        with torch.inference_mode():
            vectors = self._batches.map(self._embed, torch.from_numpy(np.stack(list(views))))
            return vectors.float().cpu().numpy()

    def _embed(self, views: torch.Tensor) -> torch.Tensor:
        pixels = ((views.to(self._device) - self._mean) / self._deviation).half().permute(0, 1, 4, 2, 3)
        if self._frames is None:
            return self._model.get_image_features(pixel_values=pixels[:, 0]).pooler_output
        return self._model.get_video_features(pixel_values=pixels).pooler_output
