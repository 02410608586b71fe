from django.apps import AppConfig


class MasksConfig(AppConfig):
    name = "labeling.masks"

    def ready(self) -> None:
        from labeling.masks.selectors import live_masks
        from labeling.tracks import sampling

        sampling.ON_FRAMES.append(live_masks)
