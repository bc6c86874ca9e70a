"""The datasets, by name."""

from facesr.datasets.base import Dataset
from facesr.settings import Catalogue

DATASETS = Catalogue[Dataset](
    "dataset",
    __name__,
    orl="orl.ORL",
    lfw="lfw.LFW",
    fei="fei.FEI",
    fei_london="fei_london.FEILondon",
    folder="custom.dataset.CustomDataset",
    frgc="licensed.lmcss.FRGCProtocol",
    caspeal="licensed.lmcss.CASPEALProtocol",
    ar="licensed.lmcss.ARProtocol",
    ijba="licensed.lmcss.IJBAProtocol",
    multipie="licensed.ssr2.MultiPIEProtocol",
    multipie_verification="licensed.ssr2.VerificationProtocol",
)
