"""The registry, as an operator sees it."""

from collections.abc import Sequence

from newsloom.artifact import Artifact, Card
from newsloom.db import artifacts
from newsloom.db.artifacts import ModelVersion
from newsloom.errors import ConflictError, InputError, ModelError, NotFoundError
from newsloom.kinds import Kind
from newsloom.services.backend import Backend
from newsloom.services.registry import SqlRegistry, describe
from newsloom.services.training import parse_kind

__all__ = ["ModelVersion", "Models"]

_MOST_LISTED = 6


class Models:
    """A version is named by its id or the start of it. A slot or a kind names its active version.

    Workers take up a change with their next job.
    """

    def __init__(self, backend: Backend) -> None:
        self._settings = backend.settings
        self._database = backend.database
        self._registry = SqlRegistry(backend.database)

    def get(self, name: str, language: str | None = None) -> ModelVersion:
        return _only(self._matching(name, language), name)

    def active(self) -> Sequence[ModelVersion]:
        return [each for each in self.list() if each.active]

    def promote(self, name: str) -> ModelVersion:
        """Make a version active, whatever the gate said of it."""
        version = self.get(name)
        card = self._registry.load(version.id).card
        if version.origin != "shipped":
            self._check_encoder(card, version.id)
        self._database.write(artifacts.promote, version.slot, version.id)
        return self.get(version.id)

    def rollback(self, name: str = "", language: str | None = None) -> ModelVersion:
        """Return a slot to the version before its active one, and return that version.

        The name need only tell apart the slots that have an earlier version.
        """
        slots = {each.slot for each in self._matching(name, language)}
        earlier = [
            self.get(version)
            for slot in sorted(slots)
            if (version := self._database.read(artifacts.predecessor, slot))
        ]
        if not earlier:
            raise ConflictError(f"{name or 'the registry'} has no earlier version to roll back to")
        if len(earlier) > 1:
            raise InputError(f"name the slot to roll back: {', '.join(e.slot for e in earlier)}")
        (target,) = earlier
        self._registry.load(target.id)
        self._database.write(artifacts.roll_back, target.slot, target.id)
        return self.get(target.id)

    def export(self, name: str) -> bytes:
        """The version's safetensors file, verified."""
        return self._registry.load(self.get(name).id).to_bytes()

    def import_(self, content: bytes, name: str = "the file") -> ModelVersion:
        """Store an exported file without making it active. It is tried on a sample text first."""
        from newsloom.services.direct import open_pipeline
        from newsloom.training.trial import try_out

        artifact = Artifact.from_bytes(content, name)
        self._check_encoder(artifact.card, name)
        if artifact.id not in self._database.read(artifacts.versions):
            try_out(artifact, open_pipeline(self._settings, self._registry).runtime, name)
            row = describe(artifact.card, artifact.checksum, "imported")
            self._database.write(artifacts.store, row, artifact.to_bytes())
        return self.get(artifact.id)

    def _matching(self, name: str, language: str | None) -> Sequence[ModelVersion]:
        versions = self.list(language=language)
        if in_slots := [each for each in versions if f"{each.slot}-".startswith(f"{name}-")]:
            return [each for each in in_slots if each.active] or in_slots
        if found := [each for each in versions if each.id.startswith(name)]:
            return found
        raise NotFoundError(f"there is no model {name!r}; `newsloom models list` shows them")

    def _check_encoder(self, card: Card, name: str) -> None:
        """So that no file can make the workers fetch a model that the operator never chose."""
        setting = "encoder" if card.language == "en" else "multilingual_encoder"
        allowed = {None, getattr(self._settings, setting)}
        if card.kind in (Kind.KEYWORDS, Kind.FUSION):  # Their backbone is a setting of the run.
            allowed |= {each.encoder for each in self.list() if each.slot == card.slot}
        if card.encoder not in allowed:
            raise ModelError(
                f"{name} was made for the encoder {card.encoder!r}, and NEWSLOOM_{setting.upper()} "
                f"is {getattr(self._settings, setting)!r}; the active version stays"
            )

    def list(
        self, *, kind: Kind | str | None = None, language: str | None = None
    ) -> list[ModelVersion]:
        """Every version with its scores, by slot and then oldest first."""
        kind = kind and parse_kind(kind)
        return [
            each
            for each in self._database.read(artifacts.catalogue)
            if kind in (None, each.kind) and language in (None, each.language)
        ]


def _only(versions: Sequence[ModelVersion], name: str) -> ModelVersion:
    if len(versions) > 1:
        listed = ", ".join(each.id for each in versions[:_MOST_LISTED])
        raise InputError(f"{name!r} names more than one model: {listed}")
    return versions[0]
