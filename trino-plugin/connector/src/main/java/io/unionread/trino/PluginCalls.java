package io.unionread.trino;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.util.function.Supplier;

/** What every call from the host passes on its way in and out. */
final class PluginCalls {
    /** Trino gives each connector a block of codes. This one is unused by those that it ships. */
    private static final int FIRST_CODE = 0x7F55_0000;

    private PluginCalls() {}

    /** Runs work under the plugin's class loader, which Doris does not set, and gives its failure a Trino code. */
    static <T> T call(Supplier<T> work) {
        ThreadContextClassLoader loader = new ThreadContextClassLoader(PluginCalls.class.getClassLoader());
        try (loader) {
            return work.get();
        } catch (UnionReadException e) {
            throw new TrinoException(code(e.kind()), e.getMessage(), e);
        }
    }

    static void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** Trino retries a task after an external error, and not after a user's. */
    private static ErrorCodeSupplier code(ErrorKind kind) {
        return switch (kind) {
            case UNKNOWN_DATABASE -> StandardErrorCode.SCHEMA_NOT_FOUND;
            case UNKNOWN_TABLE -> StandardErrorCode.TABLE_NOT_FOUND;
            case UNKNOWN_COLUMN -> StandardErrorCode.COLUMN_NOT_FOUND;
            case INVALID_ARGUMENT -> StandardErrorCode.INVALID_ARGUMENTS;
            case UNSUPPORTED, READ_ONLY -> StandardErrorCode.NOT_SUPPORTED;
            case ACCESS_DENIED -> StandardErrorCode.PERMISSION_DENIED;
            case LIMIT_EXCEEDED -> StandardErrorCode.GENERIC_INSUFFICIENT_RESOURCES;
            case UNION_READ_IMPOSSIBLE -> own(0, kind, ErrorType.USER_ERROR);
            case UNAVAILABLE -> own(1, kind, ErrorType.EXTERNAL);
            case TIMEOUT -> own(2, kind, ErrorType.EXTERNAL);
            case STALE_PLAN -> own(3, kind, ErrorType.EXTERNAL);
            case DATA_LOSS -> own(4, kind, ErrorType.EXTERNAL);
            default -> StandardErrorCode.GENERIC_INTERNAL_ERROR;
        };
    }

    private static ErrorCodeSupplier own(int number, ErrorKind kind, ErrorType type) {
        return () -> new ErrorCode(FIRST_CODE + number, "FLUSS_" + kind, type);
    }
}
