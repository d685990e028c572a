"""The real case tables in GEOOPT_DATA, and what is predicted from what in each."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class RealTable:
    """A table of cases. Only those marked `design` were looked at while the method was designed.

    The others confirm it. A table that `has_sites` names each row's site or source first.
    """

    name: str
    design: bool
    is_class: bool = False
    target_count: int = 1
    has_sites: bool = False
    columns: slice = field(default_factory=lambda: slice(None))

    def read(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Its inputs and its targets."""
        table = self._whole().iloc[:, int(self.has_sites) :].iloc[:, self.columns]
        return table.iloc[:, : -self.target_count], table.iloc[:, -self.target_count :]

    def sites(self) -> pd.Series:
        return self._whole().iloc[:, 0]

    def _whole(self) -> pd.DataFrame:
        return pd.read_csv(Path(os.environ["GEOOPT_DATA"]) / "cases" / f"{self.name}.csv")


REAL_TABLES = (
    RealTable("blast_flyrock_262", design=True),
    RealTable("blast_ppv_fieldlog_701", design=True),
    RealTable("concrete_slump_103", design=True, target_count=3),
    RealTable("concrete_strength_1005", design=True),
    RealTable("geopolymer_ucs_283", design=True, has_sites=True),
    RealTable("rock_ucs_170", design=True),
    RealTable("slope_fos_planar_149", design=True),
    RealTable("liquefaction_cpt_250", design=True, is_class=True),
    RealTable("liquefaction_spt_620", design=True, is_class=True),
    RealTable("rockburst_zhou2016_246", design=True, is_class=True),
    RealTable("slope_status_184", design=True, is_class=True),
    RealTable("landslide_wenchuan_6000", design=True, is_class=True, columns=slice(2, None)),
    RealTable("biocement_ucs_350", design=False),
    RealTable("blast_fragmentation_101", design=False, has_sites=True),
    RealTable("clay_compression_1227", design=False, has_sites=True),
    RealTable("groundwater_drastic_62", design=False, columns=slice(2, 10)),
    RealTable("liquefaction_cpt_b_322", design=False, is_class=True),
    RealTable("liquefaction_gravel_234", design=False, is_class=True, has_sites=True),
    RealTable("seismic_bumps_2578", design=False, is_class=True),
    RealTable("stope_stability_383", design=False, is_class=True),
)
