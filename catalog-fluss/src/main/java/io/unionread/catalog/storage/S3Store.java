package io.unionread.catalog.storage;

import static io.unionread.catalog.storage.StorageOptions.ACCESS_KEY;
import static io.unionread.catalog.storage.StorageOptions.SECRET_KEY;
import static io.unionread.catalog.storage.StorageOptions.SESSION_TOKEN;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import io.unionread.planner.spi.Cancellation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** S3, or a server that speaks it. A folder exists if any key lies under it. */
final class S3Store implements Store {
    private static final Pattern AWS_HOST =
            Pattern.compile("(?:.+\\.)?s3[.-](?:dualstack\\.)?([a-z0-9-]+)\\.(?:vpce\\.)?amazonaws\\.com(?:\\.cn)?");
    private static final CharMatcher SLASH = CharMatcher.is('/');
    private static final int FORBIDDEN = 403;
    private static final int NOT_FOUND = 404;
    private static final int PAST_THE_END = 416;

    private final StorageOptions options;
    private final S3Client client;

    private S3Store(StorageOptions options, S3Client client) {
        this.options = options;
        this.client = client;
    }

    static Store open(StorageOptions options) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(options.timeout())
                        .socketTimeout(options.timeout()))
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(options.retries() + 1)
                        .build()))
                .credentialsProvider(credentials(options))
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .forcePathStyle(options.pathStyle())
                .region(region(options))
                .crossRegionAccessEnabled(!options.hasEndpoint());
        options.endpoint().ifPresent(builder::endpointOverride);
        return new S3Store(options, builder.build());
    }

    private static Region region(StorageOptions options) {
        return options.get(StorageOptions.REGION)
                .or(() -> options.endpoint()
                        .map(address -> AWS_HOST.matcher(address.getHost()))
                        .filter(Matcher::matches)
                        .map(host -> host.group(1)))
                .map(Region::of)
                .orElse(Region.US_EAST_1);
    }

    private static AwsCredentialsProvider credentials(StorageOptions options) {
        if (!options.hasKeys()) {
            DefaultCredentialsProvider chain =
                    DefaultCredentialsProvider.builder().build();
            return () -> fromChain(chain);
        }
        Supplier<UnionReadException> half = () -> new UnionReadException(
                ErrorKind.INVALID_ARGUMENT,
                "Only one of s3.access_key and s3.secret_key is set. Set both, or neither to use the default credential chain.");
        String access = options.get(ACCESS_KEY).orElseThrow(half);
        String secret = options.get(SECRET_KEY).orElseThrow(half);
        return StaticCredentialsProvider.create(options.get(SESSION_TOKEN)
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(access, secret, token))
                .orElseGet(() -> AwsBasicCredentials.create(access, secret)));
    }

    private static AwsCredentials fromChain(AwsCredentialsProvider chain) {
        try {
            return chain.resolveCredentials();
        } catch (SdkClientException e) {
            throw new UnionReadException(
                    ErrorKind.ACCESS_DENIED,
                    "There are no S3 credentials: the catalog has no keys, and the default credential chain found none."
                            + " Set the catalog properties s3.access_key and s3.secret_key.",
                    e);
        }
    }

    @Override
    public Optional<Entry> find(URI location) throws IOException {
        String key = key(location);
        String name = key.substring(key.lastIndexOf('/') + 1);
        try {
            Optional<HeadObjectResponse> file = key.isEmpty() ? Optional.empty() : head(location);
            // Some servers answer for a folder as for an empty file.
            if (file.isEmpty() || file.get().contentLength() == 0) {
                ListObjectsV2Response under = client.listObjectsV2(r -> r.bucket(bucket(location))
                        .prefix(prefix(location))
                        .delimiter("/")
                        .maxKeys(1));
                if (key.isEmpty()
                        || !under.contents().isEmpty()
                        || !under.commonPrefixes().isEmpty()) {
                    return Optional.of(new Entry(name, true, 0, 0));
                }
            }
            return file.map(f ->
                    new Entry(name, false, f.contentLength(), f.lastModified().toEpochMilli()));
        } catch (SdkException e) {
            throw failure(location, e);
        }
    }

    /** The answer to HEAD cannot say that the bucket is missing. The listing that follows does. */
    private Optional<HeadObjectResponse> head(URI location) {
        try {
            return Optional.of(client.headObject(r -> r.bucket(bucket(location)).key(key(location))));
        } catch (S3Exception e) {
            if (e.statusCode() == NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public List<Entry> list(URI folder) throws IOException {
        String prefix = prefix(folder);
        List<Entry> entries = new ArrayList<>();
        try {
            for (ListObjectsV2Response page : client.listObjectsV2Paginator(
                    r -> r.bucket(bucket(folder)).prefix(prefix).delimiter("/"))) {
                page.commonPrefixes()
                        .forEach(p -> entries.add(
                                new Entry(SLASH.trimFrom(p.prefix().substring(prefix.length())), true, 0, 0)));
                page.contents()
                        .forEach(o -> entries.add(new Entry(
                                o.key().substring(prefix.length()),
                                false,
                                o.size(),
                                o.lastModified().toEpochMilli())));
            }
        } catch (SdkException e) {
            throw failure(folder, e);
        }
        entries.removeIf(entry -> entry.name().isEmpty());
        return entries;
    }

    @Override
    public Handle open(URI file) {
        return (offset, length) -> {
            try {
                String range = "bytes=" + offset + "-" + (offset + length - 1);
                return client.getObject(
                        r -> r.bucket(bucket(file)).key(key(file)).range(range),
                        (response, body) -> piece(response, body, offset));
            } catch (SdkException e) {
                if (e instanceof S3Exception refusal && refusal.statusCode() == PAST_THE_END) {
                    return new Piece(new byte[0], offset);
                }
                throw failure(file, e);
            }
        };
    }

    /** Runs inside the client's retry loop, so that a body that stalls or breaks off is asked for again. */
    private static Piece piece(GetObjectResponse response, AbortableInputStream body, long offset) {
        String range = response.contentRange();
        if (range == null && offset > 0) {
            throw SdkClientException.create("the server ignores byte ranges");
        }
        byte[] bytes = new byte[Math.toIntExact(response.contentLength())];
        try {
            if (body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw RetryableException.create("the answer broke off");
            }
        } catch (IOException e) {
            throw RetryableException.create("the answer broke off", e);
        }
        return new Piece(bytes, range == null ? bytes.length : Long.parseLong(range.substring(range.indexOf('/') + 1)));
    }

    private static String bucket(URI location) {
        return Oss.holds(location) ? Oss.bucket(location) : location.getAuthority();
    }

    private static String key(URI location) {
        return SLASH.trimFrom(location.getPath());
    }

    private static String prefix(URI folder) {
        return key(folder).isEmpty() ? "" : key(folder) + "/";
    }

    /** The server's own words are left out, since they can quote the key and the signed request. */
    private UnionReadException failure(URI location, SdkException e) throws FileNotFoundException {
        for (Throwable cause : Throwables.getCausalChain(e)) {
            if (cause instanceof UnionReadException ours) {
                return ours;
            }
        }
        String problem = "Cannot read %s at %s: "
                .formatted(location, options.endpoint().map(URI::toString).orElse("AWS"));
        String prefix = Oss.holds(location) ? "oss" : "s3";
        if (e instanceof AbortedException) {
            return Cancellation.error();
        } else if (e instanceof NoSuchBucketException) {
            return new UnionReadException(
                    ErrorKind.UNAVAILABLE,
                    problem
                            + "the bucket '%s' does not exist. Check its name and %s.endpoint."
                                    .formatted(bucket(location), prefix));
        } else if (e instanceof S3Exception refusal) {
            String code = refusal.awsErrorDetails().errorCode();
            String status = "HTTP " + refusal.statusCode() + (code == null ? "" : " " + code);
            if (refusal.statusCode() == NOT_FOUND) {
                throw new FileNotFoundException(location.toString());
            }
            return refusal.statusCode() == FORBIDDEN
                    ? new UnionReadException(
                            ErrorKind.ACCESS_DENIED,
                            problem
                                    + "access was denied (%s). Check %2$s.access_key and %2$s.secret_key, and that they may list and read the bucket."
                                            .formatted(status, prefix))
                    : new UnionReadException(
                            ErrorKind.UNAVAILABLE,
                            problem
                                    + "the server answered %s. Check %2$s.endpoint, %2$s.region and use_path_style."
                                            .formatted(status, prefix));
        }
        return new UnionReadException(
                ErrorKind.UNAVAILABLE,
                problem
                        + "%s. Check %s.endpoint and use_path_style, or raise storage.timeout."
                                .formatted(Throwables.getRootCause(e).getMessage(), prefix),
                e);
    }

    @Override
    public void close() {
        client.close();
    }
}
