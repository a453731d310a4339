package testcluster

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/schedkern/schedkern/internal/testenv"
)

// A ControlPlane is etcd, kube-apiserver and kube-scheduler on loopback. There is
// no kubelet and no controller, so objects stay as they are written.
type ControlPlane struct {
	// Kubeconfig is a file with a context for the user "admin", and one for each other user.
	Kubeconfig string

	t      *testing.T
	dir    string
	client *rest.RESTClient
}

// Start runs the programs on the PATH until the test ends. The given users have
// no rights before [ControlPlane.AllowList].
func Start(t *testing.T, users ...string) *ControlPlane {
	etcd, apiserver, scheduler := testenv.Need(t, "etcd"), testenv.Need(t, "kube-apiserver"), testenv.Need(t, "kube-scheduler")
	p := &ControlPlane{t: t, dir: t.TempDir()}
	store, peer, port := "http://127.0.0.1:"+FreePort(t), "http://127.0.0.1:"+FreePort(t), FreePort(t)
	tokens := p.writeKubeconfig("https://127.0.0.1:"+port, append(users, "admin"))
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	p.check(err)
	keyFile := p.write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))

	p.run(etcd, "--data-dir", filepath.Join(p.dir, "etcd"), "--unsafe-no-fsync", "--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	p.run(apiserver, "--etcd-servers", store, "--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port,
		"--cert-dir", p.dir, "--token-auth-file", tokens, "--authorization-mode", "RBAC", "--endpoint-reconciler-type", "none",
		"--service-account-issuer", "test", "--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile,
		"--disable-admission-plugins", "ServiceAccount,TaintNodesByCondition")
	p.await("kube-apiserver to be ready", func() bool {
		config, err := clientcmd.BuildConfigFromFlags("", p.Kubeconfig) // fails until the certificate is written
		if err == nil {
			config.QPS = -1
			p.client, err = rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
		}
		return err == nil && p.client.Get().AbsPath("/readyz").Do(t.Context()).Error() == nil
	})
	// With asynchronous preemption, nothing would show that the last victim has been evicted.
	p.run(scheduler, "--kubeconfig", p.Kubeconfig, "--secure-port", "0", "--leader-elect=false", "--feature-gates", "SchedulerAsyncPreemption=false")
	return p
}

// FreePort returns a loopback port on which nothing listens.
func FreePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// writeKubeconfig returns the API server's file of the users' tokens.
func (p *ControlPlane) writeKubeconfig(server string, users []string) (tokenFile string) {
	config := api.NewConfig()
	config.CurrentContext = "admin"
	config.Clusters["test"] = &api.Cluster{Server: server, CertificateAuthority: filepath.Join(p.dir, "apiserver.crt")}
	var tokens []byte
	for _, user := range users {
		token, group := rand.Text(), "users"
		if user == "admin" {
			group = "system:masters"
		}
		tokens = fmt.Appendf(tokens, "%s,%s,%s,%s\n", token, user, user, group)
		config.AuthInfos[user], config.Contexts[user] = &api.AuthInfo{Token: token}, &api.Context{Cluster: "test", AuthInfo: user}
	}
	p.Kubeconfig = filepath.Join(p.dir, "kubeconfig")
	p.check(clientcmd.WriteToFile(*config, p.Kubeconfig))
	return p.write("tokens.csv", tokens)
}

func (p *ControlPlane) write(name string, data []byte) string {
	path := filepath.Join(p.dir, name)
	p.check(os.WriteFile(path, data, 0o600))
	return path
}

// run starts a program, and shows the end of its log if the test fails.
func (p *ControlPlane) run(program string, args ...string) {
	log, err := os.Create(filepath.Join(p.dir, filepath.Base(program)+".log"))
	p.check(err)
	cmd := exec.CommandContext(p.lifetime(), program, args...)
	cmd.Env = []string{"KUBECONFIG=" + p.Kubeconfig} // and no ETCD_ variable of the user's
	cmd.Stdout, cmd.Stderr = log, log
	p.check(cmd.Start())
	p.t.Cleanup(func() {
		_, _ = cmd.Wait(), log.Close() // it was killed as the test ended
		if text, _ := os.ReadFile(log.Name()); p.t.Failed() {
			p.t.Logf("%s ended with:\n%s", program, text[max(len(text)-1000, 0):])
		}
	})
}

// lifetime ends with the test, or just before it times out, when no clean-up would run.
func (p *ControlPlane) lifetime() context.Context {
	deadline, ok := p.t.Deadline()
	if !ok {
		return p.t.Context()
	}
	ctx, cancel := context.WithDeadline(p.t.Context(), deadline.Add(-5*time.Second))
	p.t.Cleanup(cancel)
	return ctx
}

func (p *ControlPlane) await(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal("gave up waiting for", what)
		}
	}
}

func (p *ControlPlane) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
