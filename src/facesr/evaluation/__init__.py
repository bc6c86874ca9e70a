"""Scores of upscaled faces. The recognisers, by name."""

from facesr.evaluation.recogniser import Recogniser
from facesr.settings import Catalogue

RECOGNISERS = Catalogue[Recogniser](
    "recogniser",
    __name__,
    lbp="lbp.LBP",
    gabor="gabor.Gabor",
    dfd="dfd.DFD",
    cosine="pixels.PixelCosine",
    dlib="deep.DlibResNet",
    onnx="deep.OnnxModel",
)
