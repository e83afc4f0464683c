package wayline

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	v1 "wayline/v1"
)

// Options say where the server is, and how to reach it. Each zero value stands for its default.
type Options struct {
	// Address is HOST:PORT or unix:PATH; by default 127.0.0.1:7450.
	Address string
	Token   string
	// Behind a proxy, calls with one Route reach one replica.
	Route string

	// Setting any of the four strings below turns TLS on as well.
	TLS bool
	// In PEM. Without it, the system's authorities are trusted.
	TLSCAFile string
	// In PEM, for mutual TLS.
	TLSCertFile, TLSKeyFile string
	// The name that the server's certificate must bear, if it is not the host of Address.
	TLSServerName string

	// Work waits this long for a server that is away, then fails as unavailable; by default 3 s.
	ConnectTimeout time.Duration
	// For a batch without a timeout of its own; by default 30 s.
	BatchTimeout time.Duration
	// For each other call, resending included; by default 60 s. Watches have no limit.
	CallTimeout time.Duration

	// A batch that would take a route's unanswered queries past this fails as overloaded; 262,144.
	MaxPendingQueries int
	// For each route; later batches wait in the client. The default of 31 is one below the server's
	// limit, so that the server goes on reading and a cancellation gets through.
	MaxBatchesInFlight int
	// A larger batch fails here, since the server would end the whole stream over it; 4 MiB.
	MaxBatchBytes int

	// What the program understands, sent with each request that lists no features of its own. With
	// none, units take no links, and meshes, hexes and several floors are unsupported.
	Features []v1.Feature
}

// OptionsFromEnvironment reads the variables that every Wayline client reads.
func OptionsFromEnvironment() Options {
	secure := os.Getenv("WAYLINE_TLS")
	return Options{
		Address:       os.Getenv("WAYLINE_SERVER"),
		Token:         os.Getenv("WAYLINE_TOKEN"),
		Route:         os.Getenv("WAYLINE_ROUTE"),
		TLS:           secure != "" && secure != "0" && secure != "false",
		TLSCAFile:     os.Getenv("WAYLINE_TLS_CA"),
		TLSCertFile:   os.Getenv("WAYLINE_TLS_CERT"),
		TLSKeyFile:    os.Getenv("WAYLINE_TLS_KEY"),
		TLSServerName: os.Getenv("WAYLINE_TLS_SERVER_NAME"),
	}
}

// What a batch's timeout_ms can hold.
const longestTimeout = 49 * 24 * time.Hour

var (
	addressForm = regexp.MustCompile(`^(unix:.+|[^/]+:\d+)$`)
	tokenForm   = regexp.MustCompile(`^[!-~]*$`)
)

func orDefault[T comparable](value *T, fallback T) {
	var zero T
	if *value == zero {
		*value = fallback
	}
}

func (o *Options) complete() error {
	orDefault(&o.Address, "127.0.0.1:7450")
	orDefault(&o.ConnectTimeout, 3*time.Second)
	orDefault(&o.BatchTimeout, 30*time.Second)
	orDefault(&o.CallTimeout, 60*time.Second)
	orDefault(&o.MaxPendingQueries, 1<<18)
	orDefault(&o.MaxBatchesInFlight, 31)
	orDefault(&o.MaxBatchBytes, 4<<20)
	for _, timeout := range []time.Duration{o.ConnectTimeout, o.BatchTimeout, o.CallTimeout} {
		if timeout < time.Millisecond || timeout > longestTimeout {
			return invalid("a timeout must be from 1 ms to 49 days")
		}
	}
	switch {
	case !addressForm.MatchString(o.Address):
		return invalid("the server's address is %q, but must be HOST:PORT or unix:PATH", o.Address)
	case !tokenForm.MatchString(o.Token):
		return invalid("a token is printable ASCII, with no spaces or line ends")
	case (o.TLSCertFile == "") != (o.TLSKeyFile == ""):
		return invalid("mutual TLS needs both a certificate and its key")
	case o.MaxPendingQueries < 0 || o.MaxBatchesInFlight < 0 || o.MaxBatchBytes < 0:
		return invalid("the limits on queries and batches must be above 0")
	}
	return nil
}

func (o *Options) headers() metadata.MD {
	var route strings.Builder
	for _, b := range []byte(o.Route) {
		if b > ' ' && b <= '~' && b != '%' {
			route.WriteByte(b)
		} else {
			fmt.Fprintf(&route, "%%%02x", b) // In lower case, as the other clients do: a proxy hashes it.
		}
	}
	key := route.String()
	orDefault(&key, "default")
	headers := metadata.Pairs("wayline-route", key)
	if o.Token != "" {
		headers.Set("authorization", "Bearer "+o.Token)
	}
	return headers
}

func (o *Options) security() (grpc.DialOption, error) {
	if !o.TLS && o.TLSCAFile == "" && o.TLSCertFile == "" && o.TLSServerName == "" {
		return grpc.WithInsecure(), nil
	}
	config := &tls.Config{ServerName: o.TLSServerName}
	if o.TLSCAFile != "" {
		pem, err := os.ReadFile(o.TLSCAFile)
		if err != nil {
			return nil, invalid("%v", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, invalid("%s: holds no CERTIFICATE in PEM form", o.TLSCAFile)
		}
	}
	if o.TLSCertFile != "" {
		pair, err := tls.LoadX509KeyPair(o.TLSCertFile, o.TLSKeyFile)
		if err != nil {
			return nil, invalid("%s: %v", o.TLSCertFile, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return grpc.WithTransportCredentials(credentials.NewTLS(config)), nil
}

// dial connects in the background.
func (o *Options) dial(security grpc.DialOption) (*grpc.ClientConn, error) {
	network, address, authority := "tcp", o.Address, o.Address
	if strings.HasPrefix(address, "unix:") {
		network, address, authority = "unix", strings.TrimPrefix(address, "unix:"), "localhost"
	}
	pauses := backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second}
	return grpc.Dial("passthrough:///"+authority, security,
		// A dialer of our own also keeps HTTP proxy variables out of it.
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		}),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: pauses, MinConnectTimeout: 5 * time.Second}),
		// This finds a peer that vanished without closing the connection.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second, Timeout: 10 * time.Second}),
		grpc.WithDisableRetry(), // Only the client knows what is safe to repeat.
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64<<20), grpc.ForceCodec(alreadyEncoded{})))
}
