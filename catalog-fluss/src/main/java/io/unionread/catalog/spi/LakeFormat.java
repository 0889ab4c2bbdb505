package io.unionread.catalog.spi;

/** A format that Fluss tiers to. Catalogs find the formats as services, and so name none of them. */
public interface LakeFormat {
    /** As in Fluss's {@code datalake.format}. */
    String name();

    /** The lake that a cluster describes with these settings. It returns at once, and connects on first use. */
    Warehouse open(WarehouseSettings settings);
}
