package testbed

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// ProgramOrSkip returns the path of a program that a test needs, or skips the test if the program is not installed.
func ProgramOrSkip(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Skip(t, "install "+name)
	return ""
}

// StartNginx runs nginx with deploy/nginx.conf, without TLS, in front of upstream until the test ends, and returns its
// URL.
// If login is true, nginx requires the user "lead" with Password.
func StartNginx(t testing.TB, upstream string, login bool) string {
	t.Helper()
	program, dir := ProgramOrSkip(t, "nginx"), t.TempDir()
	listener, err := listenOnLoopback()
	Must(t, err)
	address := listener.Addr().String()
	Must(t, listener.Close())
	shipped, err := os.ReadFile(ProjectPath("deploy/nginx.conf"))
	Must(t, err)
	edits := []string{"443 ssl", address, "ssl_certificate", "#", "http://127.0.0.1:7420", upstream, "/etc/nginx", dir}
	if !login {
		edits = append(edits, "auth_basic", "#")
	}
	const config = `daemon off; master_process off; pid pid; events {}
		http { access_log off; client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
		`
	WriteFile(t, filepath.Join(dir, "nginx.conf"), config+strings.NewReplacer(edits...).Replace(string(shipped))+"}\n")
	WriteFile(t, filepath.Join(dir, "lanes-index.htpasswd"), "lead:{PLAIN}"+Password+"\n")
	cmd := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "errors")
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context kills nginx.
	Eventually(t, "nginx listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address
}
