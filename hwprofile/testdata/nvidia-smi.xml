<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<!-- A made-up machine, with only the elements that matter. -->
<nvidia_smi_log>
	<driver_version>550.54.15</driver_version>
	<cuda_version>12.4</cuda_version>
	<attached_gpus>4</attached_gpus>
	<gpu id="00000000:17:00.0">
		<product_name>NVIDIA A30</product_name>
		<mig_mode><current_mig>Enabled</current_mig><pending_mig>Disabled</pending_mig></mig_mode>
		<mig_devices>
			<mig_device>
				<gpu_instance_id>1</gpu_instance_id>
				<fb_memory_usage><total>11968 MiB</total></fb_memory_usage>
			</mig_device>
			<mig_device>
				<gpu_instance_id>5</gpu_instance_id>
				<fb_memory_usage><total>5952 MiB</total></fb_memory_usage>
			</mig_device>
			<mig_device>
				<gpu_instance_id>1</gpu_instance_id>
				<fb_memory_usage><total>11968 MiB</total></fb_memory_usage>
			</mig_device>
		</mig_devices>
		<pci>
			<pci_gpu_link_info>
				<pcie_gen><max_link_gen>4</max_link_gen><current_link_gen>1</current_link_gen></pcie_gen>
				<link_widths><max_link_width>16x</max_link_width><current_link_width>8x</current_link_width></link_widths>
			</pci_gpu_link_info>
		</pci>
		<fb_memory_usage><total>24576 MiB</total></fb_memory_usage>
		<bar1_memory_usage><total>32768 MiB</total></bar1_memory_usage>
	</gpu>
	<gpu id="00000000:65:00.0">
		<product_name>NVIDIA A30</product_name>
		<mig_mode><current_mig>N/A</current_mig><pending_mig>N/A</pending_mig></mig_mode>
		<mig_devices>None</mig_devices>
		<pci><pci_gpu_link_info><pcie_gen><max_link_gen>N/A</max_link_gen></pcie_gen></pci_gpu_link_info></pci>
		<fb_memory_usage><total>24576 MiB</total></fb_memory_usage>
	</gpu>
	<gpu id="00000000:CA:00.0">
		<product_name>Unknown Error</product_name>
		<fb_memory_usage><total>GPU is lost</total></fb_memory_usage>
	</gpu>
</nvidia_smi_log>
