package io.unionread.trino;

import io.trino.spi.connector.ConnectorTransactionHandle;

/** The connector only reads, so all transactions are alike. Public only for the host's JSON mapper. */
public enum FlussTransactionHandle implements ConnectorTransactionHandle {
    OF_TRINO,
    OF_DORIS
}
