"""Files each new loaded model, and each manifest that a weighing contradicts, once."""

from surefoot.core.frame import Manifest
from surefoot.core.records.payload import LoadedModel, ManifestDiscrepancy
from surefoot.guard.payload.loaded_model_publisher import LoadedModelPublisher
from surefoot.guard.payload.manifest import discrepancy


class LoadFiler:
    def __init__(self, publisher: LoadedModelPublisher) -> None:
        self._publisher = publisher
        self._model: LoadedModel | None = None
        self._discrepancy: ManifestDiscrepancy | None = None

    def file(self, t_ns: int, manifest: Manifest | None, findings: list[object]) -> None:
        model = self._publisher.model
        filed = self._model
        if model and (not filed or (model.version, model.status) != (filed.version, filed.status)):
            self._model = model
            findings.append(self._publisher.target)
        found = model and model.payload_body and discrepancy(t_ns, model.payload_body, manifest)
        before = self._discrepancy
        if found and not (
            before and (before.grasp_id, before.manifest_mass_kg) == (found.grasp_id, found.manifest_mass_kg)
        ):
            self._discrepancy = found
            findings.append(found)
