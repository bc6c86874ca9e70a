"""The super-resolution methods and the conventions that they may follow, by name."""

from facesr.methods.framework.base import Method
from facesr.methods.framework.task import Task
from facesr.settings import Catalogue

METHODS = Catalogue[Method](
    "method",
    __name__,
    bicubic="bicubic.Bicubic",
    ne="ne.NeighbourEmbedding",
    eigen_patches="eigen_patches.EigenPatches",
    lmcss="lmcss.LMCSS",
    ssr2="ssr2.SSR2",
    eigentransformation="eigentransformation.Eigentransformation",
    position_patch="position_patch.PositionPatch",
    sparse_position_patch="sparse_position_patch.SparsePositionPatch",
    ne_hrm="ne_hrm.NeighbourEmbeddingHRM",
    line="line.LINE",
    lcr="lcr.LcR",
    tlcr="tlcr.TLcR",
    tlcr_rl="tlcr.TLcRRL",
    scsr="scsr.ScSR",
    ncsr="ncsr.NCSR",
    kernel_cascade="ours.kernel_cascade.KernelCascade",
    position_net="ours.position_net.PositionNet",
    bspline="interpolation.BSpline",
    lanczos="interpolation.Lanczos",
    yang="yang.Yang",
    kim_kwon="kim_kwon.KimKwon",
    selfex="selfex.SelfEx",
    srcnn="deep.srcnn.SRCNN",
    srgan="deep.srgan.SRGAN",
    scsr_staged="staged.StagedScSR",
    kim_kwon_staged="staged.StagedKimKwon",
    selfex_staged="staged.StagedSelfEx",
    srcnn_staged="staged.StagedSRCNN",
    srgan_staged="staged.StagedSRGAN",
)

CONVENTIONS = Catalogue[Task](
    "conventions",
    __name__,
    corrected="framework.task.Task",
    released="framework.conventions.ReleasedTask",
    jiang="framework.conventions.JiangTask",
)
