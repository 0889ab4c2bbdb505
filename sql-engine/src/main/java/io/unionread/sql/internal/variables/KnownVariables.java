package io.unionread.sql.internal.variables;

import static io.unionread.sql.internal.variables.Variable.badValue;
import static io.unionread.sql.internal.variables.Variable.choice;
import static io.unionread.sql.internal.variables.Variable.flag;
import static io.unionread.sql.internal.variables.Variable.lower;
import static io.unionread.sql.internal.variables.Variable.number;
import static io.unionread.sql.internal.variables.Variable.text;

import com.google.common.base.Splitter;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ReadMode;
import io.unionread.planner.UnionReadException;
import io.unionread.sql.internal.duckdb.Ciphers;
import io.unionread.sql.internal.variables.Variable.Type;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every system variable there is. */
final class KnownVariables {
    private static final String ENGLISH = "en_US";

    static final Variable READ_MODE = new Variable(
            "fluss_union_read_mode",
            Type.TEXT,
            "",
            value -> value.isBlank() ? "" : ReadMode.parse(value).toString());
    static final Variable FORCE_SCANNER = flag("force_jni_scanner", false);
    static final Variable FILE_CACHE = flag("enable_file_cache", true);
    static final Variable SCAN_CACHE = flag("enable_scan_cache", true);
    static final Variable REWRITES = flag("enable_plan_rewrites", true);
    static final Variable SHORT_CIRCUIT = flag("enable_short_circuit_query", true);
    static final Variable VIEW_REWRITE = flag("enable_materialized_view_rewrite", true);
    static final Variable INDEXES = flag("enable_indexes", true);
    static final Variable SEARCH_EFFORT = number("hnsw_ef_search", 64, 1, 100_000);
    static final Variable TIME_ZONE =
            new Variable("time_zone", Type.TEXT, ZoneId.systemDefault().getId(), KnownVariables::zone);
    static final Variable TIME_NAMES = new Variable("lc_time_names", Type.TEXT, ENGLISH, KnownVariables::locale);
    static final Variable ENCRYPTION_MODE =
            new Variable("block_encryption_mode", Type.TEXT, "", KnownVariables::encryptionMode);
    static final Variable EXTENDED_PATTERNS = flag("enable_extended_regex", false);
    static final Variable WORKLOAD_GROUP = text("workload_group", "");
    static final Variable QUERY_TIMEOUT = number("query_timeout", 900, 0, Integer.MAX_VALUE);
    static final Variable INSERT_TIMEOUT = number("insert_timeout", 14_400, 0, Integer.MAX_VALUE);
    static final Variable MAX_EXECUTION_TIME = number("max_execution_time", 0, 0, Integer.MAX_VALUE);
    static final Variable SELECT_LIMIT = number("sql_select_limit", Long.MAX_VALUE);
    static final Variable READ_ONLY = flag("transaction_read_only", false);
    static final Variable AUTOCOMMIT = flag("autocommit", true);

    /** Other names of the same variables. */
    static final Map<String, String> ALIASES = Map.of(
            "fluss.union_read.mode", READ_MODE.name(),
            "tx_isolation", "transaction_isolation",
            "tx_read_only", READ_ONLY.name());

    /** Of these, only ONLY_FULL_GROUP_BY has an effect. Other modes change how text is parsed or what it means. */
    private static final Set<String> SQL_MODES = Set.of(
            "STRICT_TRANS_TABLES",
            "STRICT_ALL_TABLES",
            "ONLY_FULL_GROUP_BY",
            "NO_ZERO_DATE",
            "NO_ZERO_IN_DATE",
            "ERROR_FOR_DIVISION_BY_ZERO",
            "NO_ENGINE_SUBSTITUTION",
            "NO_AUTO_CREATE_USER",
            "NO_AUTO_VALUE_ON_ZERO",
            "NO_DIR_IN_CREATE",
            "IGNORE_SPACE",
            "TRADITIONAL");

    static final SortedMap<String, Variable> ALL = new TreeMap<>();

    static {
        Stream.of(honoured(), forMySqlClients(), dorisTuning(), dorisPlanning(), dorisSemantics())
                .flatMap(List::stream)
                .forEach(variable -> ALL.put(variable.name(), variable));
    }

    private KnownVariables() {}

    static Variable named(String name) {
        Variable variable = ALL.get(ALIASES.getOrDefault(lower(name), lower(name)));
        if (variable == null) {
            throw new UnionReadException(
                    ErrorKind.UNKNOWN_VARIABLE,
                    "Unknown system variable '%s'. SHOW VARIABLES lists them.".formatted(name));
        }
        return variable;
    }

    private static List<Variable> honoured() {
        return List.of(
                READ_MODE,
                FORCE_SCANNER,
                SCAN_CACHE,
                REWRITES,
                SHORT_CIRCUIT,
                VIEW_REWRITE,
                INDEXES,
                SEARCH_EFFORT,
                TIME_ZONE,
                TIME_NAMES,
                ENCRYPTION_MODE,
                EXTENDED_PATTERNS,
                WORKLOAD_GROUP,
                QUERY_TIMEOUT,
                INSERT_TIMEOUT,
                MAX_EXECUTION_TIME,
                SELECT_LIMIT,
                READ_ONLY);
    }

    /** What drivers and tools read or set on connecting. */
    private static List<Variable> forMySqlClients() {
        return List.of(
                AUTOCOMMIT,
                number("auto_increment_increment", 1),
                number("auto_increment_offset", 1),
                characterSet("character_set_client"),
                characterSet("character_set_connection"),
                characterSet("character_set_database"),
                characterSet("character_set_results"),
                characterSet("character_set_server"),
                text("character_set_filesystem", "binary").readOnly(),
                text("character_set_system", "utf8mb4").readOnly(),
                collation("collation_connection"),
                collation("collation_database"),
                collation("collation_server"),
                text("default_storage_engine", "OLAP"),
                flag("foreign_key_checks", true),
                text("have_query_cache", "NO").readOnly(),
                text("hostname", "localhost").readOnly(),
                number("information_schema_stats_expiry", 0),
                text("init_connect", "").readOnly(),
                flag("innodb_read_only", false).readOnly(),
                number("interactive_timeout", 28_800),
                text("lc_messages", "en_US").fixed(),
                text("license", "Apache License, Version 2.0").readOnly(),
                number("lock_wait_timeout", 31_536_000),
                flag("lower_case_file_system", false).readOnly(),
                number("lower_case_table_names", 0).readOnly(),
                number("max_allowed_packet", 64 << 20).readOnly(),
                number("net_buffer_length", 16_384),
                number("net_read_timeout", 600),
                number("net_write_timeout", 60),
                flag("performance_schema", false).readOnly(),
                flag("profiling", false),
                number("protocol_version", 10).readOnly(),
                number("query_cache_size", 0).readOnly(),
                text("query_cache_type", "OFF"),
                flag("read_only", false).readOnly(),
                number("server_id", 1).readOnly(),
                flag("session_track_schema", false),
                flag("session_track_state_change", false),
                text("session_track_system_variables", ""),
                text("session_track_transaction_info", "OFF"),
                flag("sql_auto_is_null", false).fixed(),
                new Variable("sql_mode", Type.TEXT, "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES", KnownVariables::sqlMode),
                flag("sql_notes", true),
                flag("sql_quote_show_create", true),
                flag("sql_safe_updates", false),
                flag("sql_warnings", false),
                text("system_time_zone", TIME_ZONE.defaultValue()).readOnly(),
                choice(
                        "transaction_isolation",
                        "REPEATABLE-READ",
                        "READ-COMMITTED",
                        "READ-UNCOMMITTED",
                        "SERIALIZABLE"),
                flag("unique_checks", true),
                text("version", Variables.SERVER_VERSION).readOnly(),
                text("version_comment", "Union Read (Doris dialect)").readOnly(),
                text("version_compile_machine", System.getProperty("os.arch")).readOnly(),
                text("version_compile_os", System.getProperty("os.name")).readOnly(),
                number("wait_timeout", 28_800));
    }

    /** In Doris these change only speed, memory or diagnostics. They are accepted so that scripts run, and do nothing. */
    private static List<Variable> dorisTuning() {
        return List.of(
                number("batch_size", 8160),
                flag("disable_join_reorder", false),
                text("disable_nereids_rules", ""),
                flag("enable_fallback_to_original_planner", false),
                FILE_CACHE,
                flag("enable_jni_heap_admission", false),
                flag("enable_nereids_planner", true),
                flag("enable_pipeline_engine", true),
                flag("enable_pipeline_x_engine", true),
                flag("enable_profile", false),
                flag("enable_projection", true),
                flag("enable_query_cache", false),
                flag("enable_spill", true),
                flag("enable_sql_cache", false),
                flag("enable_vectorized_engine", true),
                number("exec_mem_limit", 2L << 30),
                number("file_split_size", 0),
                text("force_sort_algorithm", ""),
                number("max_file_scanners_concurrency", 16),
                number("parallel_fragment_exec_instance_num", 1),
                number("parallel_pipeline_task_num", 0),
                number("profile_level", 1),
                text("runtime_filter_mode", "GLOBAL"),
                text("runtime_filter_type", "IN_OR_BLOOM_FILTER,MIN_MAX"),
                text("session_context", ""));
    }

    private static List<Variable> dorisSemantics() {
        return List.of(
                number("div_precision_increment", 4).fixed(),
                flag("enable_decimal256", false).fixed(),
                flag("enable_insert_strict", true).fixed(),
                flag("enable_strict_cast", false).fixed(),
                flag("enable_unique_key_partial_update", false).fixed(),
                text("sql_dialect", "doris").fixed());
    }

    /** These steer the planner and the operators of Doris, and likewise do nothing. */
    private static List<Variable> dorisPlanning() {
        return List.of(
                number("agg_phase", 0, 0, 4),
                number("be_number_for_test", -1, -1, Integer.MAX_VALUE),
                flag("debug_skip_fold_constant", false),
                text("detail_shape_nodes", ""),
                flag("disable_colocate_plan", false),
                text("disable_nereids_expression_rules", ""),
                flag("disable_streaming_preaggregations", false),
                flag("enable_agg_spill", false),
                flag("enable_bucket_shuffle_join", true),
                flag("enable_common_expr_pushdown", true),
                flag("enable_condition_cache", true),
                flag("enable_cte_materialize", true),
                flag("enable_fold_constant_by_be", false),
                flag("enable_force_spill", false),
                flag("enable_function_pushdown", false),
                flag("enable_inverted_index_query", true),
                flag("enable_join_spill", false),
                flag("enable_local_shuffle", true),
                flag("enable_nereids_distribute_planner", true),
                flag("enable_nereids_dml", true),
                flag("enable_nereids_timeout", true),
                flag("enable_page_cache", true),
                flag("enable_parallel_result_sink", true),
                flag("enable_parallel_scan", true),
                flag("enable_runtime_filter_prune", true),
                flag("enable_sort_spill", false),
                flag("enable_two_phase_read_opt", true),
                flag("forbid_unknown_col_stats", false),
                text("ignore_shape_nodes", ""),
                flag("ignore_storage_data_distribution", true),
                number("runtime_filter_wait_time_ms", 1000),
                flag("short_circuit_evaluation", false),
                number("topn_lazy_materialization_threshold", 1024, -1, Integer.MAX_VALUE),
                number("topn_opt_limit_threshold", 1024));
    }

    /** Text always travels as UTF-8. The empty value, which SET ... = NULL gives, means "as stored". */
    private static Variable characterSet(String name) {
        return new Variable(name, Type.TEXT, "utf8mb4", value -> {
            if (!Set.of("utf8mb4", "utf8", "utf8mb3", "binary", "").contains(lower(value))) {
                throw badValue(name, value, "utf8mb4: all text is sent and received as UTF-8");
            }
            return lower(value);
        });
    }

    /** As in Doris, any UTF-8 collation can be named, and text is compared by its bytes regardless. */
    private static Variable collation(String name) {
        return new Variable(name, Type.TEXT, "utf8mb4_0900_bin", value -> {
            if (!lower(value).matches("utf8(mb[34])?_\\w+|binary")) {
                throw badValue(name, value, "a collation of utf8mb4");
            }
            return lower(value);
        });
    }

    private static String sqlMode(String value) {
        Set<String> modes = new LinkedHashSet<>(
                Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value.toUpperCase(Locale.ROOT)));
        for (String mode : modes) {
            if (!SQL_MODES.contains(mode)) {
                throw new UnionReadException(
                        ErrorKind.UNSUPPORTED,
                        "sql_mode %s is not supported, and ignoring it could change answers. Leave it out."
                                .formatted(mode));
            }
        }
        return String.join(",", modes);
    }

    private static String encryptionMode(String value) {
        String mode = value.strip().toUpperCase(Locale.ROOT);
        if (!mode.isEmpty() && !Ciphers.isMode(mode)) {
            throw badValue("block_encryption_mode", value, "a mode such as 'AES_256_CBC' or 'SM4_128_CTR', or ''");
        }
        return mode;
    }

    private static String locale(String value) {
        if (value.equals(ENGLISH)) {
            // Each use of a materialised view sets it, and listing the JDK's locales is slow.
            return value;
        }
        String tag = value.strip().replace('_', '-');
        return Stream.of(Locale.getAvailableLocales())
                .filter(locale -> !locale.getCountry().isEmpty())
                .map(Locale::toLanguageTag)
                .filter(tag::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> badValue("lc_time_names", value, "a language and a country, such as 'en_US' or 'zh_CN'"))
                .replace('-', '_');
    }

    private static String zone(String value) {
        String name = value.strip();
        String expected = "a region such as 'Asia/Shanghai', or an offset from '-12:00' to '+14:00'";
        if (name.matches("[+-]\\d{1,2}:\\d\\d")) {
            String offset = name.length() == 5 ? name.charAt(0) + "0" + name.substring(1) : name;
            try {
                int minutes = ZoneOffset.of(offset).getTotalSeconds() / 60;
                if (minutes < -12 * 60 || minutes > 14 * 60) {
                    throw badValue("time_zone", value, expected);
                }
                return offset;
            } catch (DateTimeException e) {
                throw badValue("time_zone", value, expected);
            }
        }
        return switch (lower(name)) {
            case "system" -> ZoneId.systemDefault().getId();
            case "z" -> "UTC";
            // Doris reads this ambiguous abbreviation as China's.
            case "cst" -> "Asia/Shanghai";
            default ->
                ZoneId.getAvailableZoneIds().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> badValue("time_zone", value, expected));
        };
    }
}
