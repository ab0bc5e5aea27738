//! The memory that Linux's control groups leave this process.
//!
//! A limit holds for a group with all that is below it, so the room is the least at any level from
//! the process's own group up, and other processes' memory counts against it.

use std::fs;
use std::path::{Path, PathBuf};

/// The names that one version of control groups gives to things.
struct Version {
    file_system: &'static str,
    /// Version 2 has one tree for all controllers, which has no name.
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for cached files and the kernel's own caches, which give way.
    /// Files in tmpfs do not, and the kernel counts them elsewhere.
    caches: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        caches: &["total_active_file", "total_inactive_file"],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        // Past `high` a process is not killed, but slowed almost to a halt.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        caches: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// Version 1 writes "no limit" as a number near 2^63.
const NO_LIMIT: u64 = 1 << 62;

/// The bytes that are left, if any group has a limit.
pub(super) fn room() -> Option<u64> {
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    least_room(&read("/proc/self/cgroup").ok()?, &read("/proc/self/mountinfo").ok()?)
}

fn least_room(memberships: &str, mounts: &str) -> Option<u64> {
    let least_in = |version: &Version| {
        let group = memberships.lines().find_map(|line| version.group(line))?;
        let levels = mounts.lines().filter_map(|mount| version.levels(group, mount)).flatten();
        levels.filter_map(|folder| version.room_in(&folder)).min()
    };
    VERSIONS.iter().filter_map(least_in).min()
}

impl Version {
    /// The group in a line such as `4:memory:/jobs/7`, if the line is about this version.
    fn group<'a>(&self, membership: &'a str) -> Option<&'a Path> {
        let (controllers, group) = membership.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|name| name == self.controller).then(|| Path::new(group))
    }

    /// The folders of the group and of those above it, if this line of `mountinfo` shows them. A
    /// container's mount often starts part of the way down the tree.
    fn levels(&self, group: &Path, mount: &str) -> Option<Vec<PathBuf>> {
        let (place, source) = mount.split_once(" - ")?;
        let [file_system, _, options] = source.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let has_controller =
            self.controller.is_empty() || options.split(',').any(|name| name == self.controller);
        if file_system != self.file_system || !has_controller {
            return None;
        }
        let mut paths = place.split(' ').skip(3).map(unescaped);
        let (root, mount_point) = (paths.next()?, paths.next()?);
        let below = group.strip_prefix(root).ok()?;
        Some(below.ancestors().map(|level| mount_point.join(level)).collect())
    }

    /// `None` for a group with no limit, or with no memory controller.
    fn room_in(&self, folder: &Path) -> Option<u64> {
        let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let number = |name: &str| text(name).trim().parse::<u64>().ok();
        let statistics = text("memory.stat");
        let statistic = |name: &str| {
            let line =
                statistics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
            line?.parse::<u64>().ok()
        };
        // Version 1 also tells the least limit of the levels that a container cannot see.
        let limits = self.limits.iter().filter_map(|name| number(name));
        let limit = limits.chain(statistic("hierarchical_memory_limit")).min();
        let limit = limit.filter(|&limit| limit < NO_LIMIT)?;
        let caches = self.caches.iter().copied().filter_map(statistic).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(caches)))
    }
}

/// `mountinfo` writes a space and a backslash in octal.
fn unescaped(path: &str) -> PathBuf {
    path.replace("\\040", " ").replace("\\134", "\\").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const V1: &str = "cgroup cgroup rw,memory";
    const V2: &str = "cgroup2 cgroup2 rw";

    /// The room of a member of `/job/task`, with these files mounted from `root` down.
    fn room_with(source: &str, root: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::Builder::new().prefix("a b").tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        let point = mount.path().display().to_string().replace(' ', "\\040");
        let mounts =
            format!("1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:3 {root} {point} rw - {source}");
        least_room("5:cpu:/other\n4:memory:/job/task\n0::/job/task\n", &mounts)
    }

    #[test]
    fn siblings_use_up_a_parent_s_room() {
        for (source, limit, usage) in [
            (V1, "memory.limit_in_bytes", "memory.usage_in_bytes"),
            (V2, "memory.max", "memory.current"),
            (V2, "memory.high", "memory.current"),
        ] {
            let names = ["job", "job/task"]
                .map(|group| [limit, usage].map(|name| format!("{group}/{name}")));
            let files: Vec<_> = (names.as_flattened().iter().map(String::as_str))
                .zip(["1000", "900", "500", "20"])
                .collect();
            assert_eq!(room_with(source, "/", &files), Some(100), "{limit}");
            assert_eq!(room_with(source, "/", &files[2..]), Some(480), "{limit}");
            // The task's own group has no controller.
            assert_eq!(room_with(source, "/", &files[..2]), Some(100), "{limit}");
        }
    }

    #[test]
    fn cached_files_give_way_and_tmpfs_does_not() {
        let stat = "anon 100\nfile 700\nshmem 400\nactive_file 100\ninactive_file 200";
        let v2 = [("memory.max", "1000"), ("memory.current", "800"), ("memory.stat", stat)];
        assert_eq!(room_with(V2, "/", &v2), Some(500));
        let stat = "active_file 1\ntotal_cache 700\ntotal_active_file 100\ntotal_inactive_file 200";
        let v1 = [
            ("memory.limit_in_bytes", "1000"),
            ("memory.usage_in_bytes", "800"),
            ("memory.stat", stat),
        ];
        assert_eq!(room_with(V1, "/", &v1), Some(500));
    }

    #[test]
    fn reclaimable_slab_gives_way() {
        let stat = "slab_reclaimable 930\nslab_unreclaimable 20\nslab 950";
        let files = [("memory.max", "1000"), ("memory.current", "980"), ("memory.stat", stat)];
        assert_eq!(room_with(V2, "/", &files), Some(950));
    }

    #[test]
    fn a_container_sees_the_tree_from_its_own_group_down() {
        let files =
            [("memory.max", "max"), ("task/memory.max", "300"), ("task/memory.high", "200")];
        assert_eq!(room_with(V2, "/job", &files), Some(200));
        assert_eq!(room_with(V2, "/elsewhere", &files), None);
        let hidden = [("memory.stat", "hierarchical_memory_limit 70")];
        assert_eq!(room_with(V1, "/job/task", &hidden), Some(70));
    }

    #[test]
    fn no_limit_is_none_and_a_group_past_its_limit_has_no_room() {
        assert_eq!(room_with(V2, "/", &[("memory.max", "max")]), None);
        assert_eq!(room_with(V1, "/", &[("memory.limit_in_bytes", "9223372036854771712")]), None);
        assert_eq!(room_with(V2, "/", &[("memory.high", "5"), ("memory.current", "9")]), Some(0));
    }
}
