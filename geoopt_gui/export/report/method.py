"""How a model was made, in words, and the sources that those words cite."""

from collections.abc import Iterator

from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import KINDS, PreprocessingSettings

_PSO = (
    "Kennedy J, Eberhart R. Particle swarm optimization. Proceedings of the IEEE International "
    "Conference on Neural Networks, 1995, 4: 1942–1948."
)
_GWO = (
    "Mirjalili S, Mirjalili S M, Lewis A. Grey wolf optimizer. Advances in Engineering Software, "
    "2014, 69: 46–61."
)
_ACO = (
    "Socha K, Dorigo M. Ant colony optimization for continuous domains. European Journal of "
    "Operational Research, 2008, 185(3): 1155–1173."
)
_BP = (
    "Rumelhart D E, Hinton G E, Williams R J. Learning representations by back-propagating "
    "errors. Nature, 1986, 323(6088): 533–536."
)
_MARQUARDT = (
    "Hagan M T, Menhaj M B. Training feedforward networks with the Marquardt algorithm. IEEE "
    "Transactions on Neural Networks, 1994, 5(6): 989–993."
)
_MACKAY = "MacKay D J C. Bayesian interpolation. Neural Computation, 1992, 4(3): 415–447."
_FORESEE = (
    "Foresee F D, Hagan M T. Gauss-Newton approximation to Bayesian learning. Proceedings of the "
    "International Conference on Neural Networks, 1997, 3: 1930–1935."
)
# The copies of these four papers name no journal or year.
_PAPERS = {
    "subsidence": "张童康, 师芸, 童锋, 刘丽霞, 闫倩倩. 改进GWO-BP算法的概率积分法预计参数求取.",
    "rockburst": "张强, 王伟, 刘桃根. 粒子群优化-BP神经网络对岩爆的预测.",
    "groundwater": "刘畅, 刘汝涛, 徐韶. 基于鱼群神经网络的地下水脆弱性评价与分析.",
    "slope": "胡泽涛, 高文华, 姜晓日. PCA-PSOBP在边坡稳定性评价中的应用.",
}
_SOURCES_OF_STAGES = {
    "pso": (_PSO,),
    "mpso": (_PSO, _PAPERS["rockburst"]),
    "sobol-pso": (_PSO, _PAPERS["slope"]),
    "gwo": (_GWO,),
    "igwo": (_GWO, _PAPERS["subsidence"]),
    "afsa": (_PAPERS["groundwater"],),
    "aco": (_ACO,),
    "gd": (_BP,),
    "lm": (_MARQUARDT,),
    "bayes": (_MACKAY, _FORESEE),
}


class References:
    """Numbered in the order in which they are first cited."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, *sources: str) -> str:
        numbers = [self._numbers.setdefault(it, len(self._numbers) + 1) for it in sources]
        return f" [{', '.join(map(str, numbers))}]" if numbers else ""

    def lines(self) -> list[str]:
        return [f"[{number}] {source}" for source, number in self._numbers.items()]


def method_paragraphs(model: TrainedModel, study: str, references: References) -> list[str]:
    paragraphs = [_overview(model, study, references)]
    if model.settings.validation.has_networks:
        paragraphs += [_networks(model), _stages(model, references)]
    return [prose(sentences) for sentences in (*paragraphs, _validation(model))]


def _overview(model: TrainedModel, study: str, references: References) -> Iterator[str]:
    method = METHODS[model.settings.method]
    if study in _PAPERS:
        sentence = _("The study's inputs and targets are based on a published paper{sources}.")
        yield sentence.format(sources=references.cite(_PAPERS[study]))
    yield _("The settings start from those of the method “{method}”.").format(
        method=_(method.title)
    )
    kinds = name_list(dict.fromkeys(_(KINDS[committee.kind]) for committee in model.committees))
    yield _("The model's members are: {kinds}.").format(kinds=kinds)
    if model.settings.validation.kinds == "mix" and model.validated:
        yield _("Each kind's share of the answer is fitted to its errors on unseen cases.")
    if any(target.levels for target in model.cases.targets):
        yield _("A softmax function turns the outputs for a class into probabilities.")


def _networks(model: TrainedModel) -> Iterator[str]:
    settings, targets = model.settings, enumerate(model.cases.targets)
    shapes = [f"{target.title}: {model.networks_of(at)[0].topology}" for at, target in targets]
    yield _("The networks are feed-forward, with these nodes in each layer: {shapes}.").format(
        shapes="; ".join(shapes)
    )
    activation = settings.network.declarations()["activation"].choices[settings.network.activation]
    yield _("The hidden nodes use {activation}, and the outputs are linear.").format(
        activation=_(activation)
    )
    if (members := settings.validation.members) > 1:
        yield _("Their answer is a weighted mean of {count} networks.").format(count=members)
    if settings.network.mixed:
        yield _(settings.network.declarations()["mixed"].help)


def _stages(model: TrainedModel, references: References) -> Iterator[str]:
    settings, names = model.settings, model.settings.flat()
    yield from _preprocessing(settings.preprocessing)
    if swarm := settings.swarm:
        yield _(
            "A swarm searches for the weights: {swarm}{sources}, with a population of {population} "
            "and up to {iterations} iterations."
        ).format(
            swarm=_(swarm.title),
            sources=references.cite(*_SOURCES_OF_STAGES.get(names["optimiser"], ())),
            population=swarm.population,
            iterations=swarm.iterations,
        )
    if bp := settings.bp:
        yield _(
            "The weights are trained by: {trainer}{sources}, for up to {epochs} epochs."
        ).format(
            trainer=_(bp.title),
            sources=references.cite(*_SOURCES_OF_STAGES.get(names["trainer"], ())),
            epochs=names["epochs"],
        )


def _preprocessing(settings: PreprocessingSettings) -> Iterator[str]:
    if settings.scaling == "standard":
        yield _("Inputs and targets are standardised, from each network's training rows only.")
    else:
        yield _(
            "Inputs and targets are scaled to between {low:g} and {high:g}, from each network's "
            "training rows only."
        ).format(low=settings.scale_low, high=settings.scale_high)
    if settings.uses_pca:
        yield _("The inputs are replaced by their principal components.")


def _validation(model: TrainedModel) -> Iterator[str]:
    if not model.validated:
        yield _("There was no cross-validation, so there are no intervals.")
        return
    counts = sorted({card.crossed.folds for card in model.scorecards if card.crossed})
    yield _(
        "The cases are split into {folds} folds, and each is scored by members that did not see "
        "it. Near-copies of a row stay in its fold."
    ).format(folds=name_list(map(str, counts)))
    if model.scorecards[0].by_site:
        yield _("Each site stays in one fold, so the scores are for a new site.")
    if model.scorecards[0].at_known_sites:
        yield _("A second split, across the sites, gives the scores and intervals at a known site.")
    laws = [law for head in model.heads if head.spread for law in head.spread.laws]
    if any(law.powers.any() for law in laws):
        yield _(
            "The intervals are set by the errors on those unseen cases. They widen with the value "
            "where the errors do, away from the known cases, and with a filled-in input."
        )
    elif laws:
        yield _("An interval is as wide as the errors on those unseen cases.")
    if laws:
        yield _("A case far outside the training range has no interval.")
