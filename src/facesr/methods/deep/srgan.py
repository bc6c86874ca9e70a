import math
from typing import TYPE_CHECKING

from pydantic import Field

from facesr.arrays import Arrays
from facesr.errors import about
from facesr.methods.deep.base import BatchSize, DeepMethod, Rate, Side, Steps
from facesr.methods.deep.pretrained import is_local, locate
from facesr.methods.framework.task import Pairs, Task

if TYPE_CHECKING:
    from facesr.methods.deep.networks import Upscaler


class SRGAN(DeepMethod):
    """A residual network, trained to deceive a discriminator (Ledig and others, 2017).

    It learns from squared error first. Then it also has to match the true face in the features of
    a VGG network, and to pass for real. With no adversarial steps it is that paper's SRResNet.
    """

    title = "SRGAN"
    stated = ("steps", "adversarial_steps", "content")

    steps: Steps = 10_000
    batch: BatchSize = 2
    crop: Side = 16
    rate: Rate = 2e-3
    blocks: int = Field(4, ge=1, le=64, description="residual blocks in the generator")
    width: int = Field(32, ge=2, le=256, description="channels in the generator")
    adversarial_steps: int = Field(1000, ge=0, description="further steps, with the discriminator")
    adversarial_rate: float = Field(2e-4, gt=0, le=0.1, description="their highest learning rate")
    window: int = Field(40, ge=8, description="side of what is judged, in the large face")
    content: str = Field(
        "timm/vgg19.tv_in1k",
        min_length=1,
        description="VGG in timm's layout: a Hugging Face model or a .safetensors file",
    )
    content_layer: int = Field(22, ge=11, le=99, description="its block and convolution, as digits")
    pixel_weight: float = Field(1, ge=0, description="of squared error in the adversarial steps")
    content_weight: float = Field(0.006, ge=0, description="of the error in VGG's features")
    adversarial_weight: float = Field(1e-3, ge=0, description="of the discriminator's verdict")

    def network(self, scale: float) -> "Upscaler":
        from facesr.methods.deep.networks import SRResNet

        return SRResNet(math.ceil(scale), self.blocks, self.width)

    @property
    def downloads(self) -> bool:
        return self.adversarial_steps > 0 and not is_local(self.content)

    def download(self) -> None:
        if self.downloads:
            with about(f"content={self.content}"):
                locate(self.content)

    def fit(self, training: Pairs, validation: Pairs | None, task: Task) -> Arrays:
        from facesr.methods.deep.adversarial import Contest
        from facesr.methods.deep.content import content_features
        from facesr.methods.deep.networks import Discriminator
        from facesr.methods.deep.training import place, seeded, to_arrays, train

        if not self.adversarial_steps:
            return super().fit(training, validation, task)
        # These come first, so that a model which cannot be had wastes no training.
        with seeded(self.seed):
            features = content_features(self.content, self.content_layer)
            discriminator = Discriminator(self.width // 2)
        place(features)
        place(discriminator)
        generator, crops = self._least_squares(training, task)
        weights = self.pixel_weight, self.content_weight, self.adversarial_weight
        contest = Contest(generator, discriminator, features, self.window, *weights)
        train(
            [discriminator, generator],
            lambda random: contest.losses(crops.draw(random, self.batch), random),
            self.adversarial_steps,
            self.adversarial_rate,
            seed=(self.seed, 2),
        )
        return to_arrays(generator)
